"""A game typed as YAML, which is a tree or a game of states."""

from collections.abc import Collection

from matrixgames.core.errors import InputError
from matrixgames.formats import yaml_states, yaml_text, yaml_tree
from matrixgames.formats.yaml_parts import Numbers
from matrixgames.games.game import Game
from matrixgames.games.templates.template import Template


def read(text: str, comma: str | None, names: Collection[str]) -> Game | Template:
    document = yaml_text.parse(text)
    if not isinstance(document, yaml_text.Section):
        raise InputError(
            "expected a YAML tree, which has the keys players and tree, or else start and states"
        )
    if "tree" not in document and ("experiments" in document or "papers" in document):
        raise InputError("this is a config and no game; give it to `matrixgames run`")
    has_states = "tree" not in document and ("states" in document or "start" in document)
    return (yaml_states if has_states else yaml_tree).read(document, Numbers(comma, names))
