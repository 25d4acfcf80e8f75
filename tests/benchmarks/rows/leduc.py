"""Leduc poker as OpenSpiel exports it, from the file to the answer."""

from functools import partial

from row import Row, stored
from tree_peers import IPX, SIMPLEX, from_file, openspiel_from_file, same_value

PEERS = IPX | SIMPLEX | {"OpenSpiel": openspiel_from_file}


def exported(name, definition):
    def game(_):
        import pyspiel
        from open_spiel.python.algorithms.gambit import export_gambit

        return stored(
            f"{name}.efg", lambda file: file.write_text(export_gambit(pyspiel.load_game(definition)))
        )

    return game


SUITED = exported("openspiel-leduc", "leduc_poker")
SUITLESS = exported("openspiel-leduc-suitless", "leduc_poker(suit_isomorphism=True)")


def row(name, game, exact):
    return Row(
        name, game, SUITLESS, partial(from_file, exact=exact), same_value, PEERS, quick=True, seeds=(0,)
    )


ROWS = [
    row("Leduc poker", SUITED, exact=False),
    row("Leduc poker, exact", SUITED, exact=True),
    row("Leduc poker without suits", SUITLESS, exact=False),
]
