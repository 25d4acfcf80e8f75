"""How a sheet speaks of the types, messages and beliefs of a signalling game."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from matrixgames.diagrams.envelope import Envelope
from matrixgames.documents.lines import Line, Math, line, listed, math, numerals_for, say
from matrixgames.explain.algebra import Letters, Write
from matrixgames.explain.tables import mixture, named
from matrixgames.games.trees.signalling import Mix, SignallingGame


@dataclass(frozen=True)
class Wording:
    """With two types, a belief is one number: the probability of the first."""

    game: SignallingGame
    letters: Letters

    @property
    def receiver(self) -> str:
        return self.game.players[1]

    @property
    def has_two_types(self) -> bool:
        return len(self.game.types) == 2

    @cached_property
    def write(self) -> Write:
        return numerals_for(payoff for pair in self.game.tree.outcomes for payoff in pair)

    def payoff(self, amount: Fraction) -> Math:
        return math(self.write(amount))

    def type(self, t: int) -> Line:
        return named(self.game.types[t])

    def message(self, m: int) -> Line:
        return named(self.game.messages[m])

    def actions(self, m: int, chosen: Iterable[int], last: str = "or") -> Line:
        return listed((named(self.game.actions(m)[a]) for a in chosen), last)

    def belief(self, belief: Mix) -> Line:
        if self.has_two_types:
            return say("${} = {}$", self.letters.belief, belief[0])
        return line(mixture(self.game.types, belief), " for sure" if 1 in belief else "")

    def sends(self, sends: Sequence[Mix]) -> Line:
        """Say what each type sends, as a clause."""
        if len(set(sends)) == 1:
            subject = "both types" if self.has_two_types else "all types"
            return line(subject, " send ", mix_of(self.game.messages, sends[0]))
        clauses = (
            say("{} sends {}", self.type(t), mix_of(self.game.messages, own)) for t, own in enumerate(sends)
        )
        return listed(clauses)

    def envelope(self, m: int) -> Envelope:
        """Give the receiver's payoffs after a message as lines over the belief, if there are two types."""
        payoffs = list(zip(*self.game.to_receiver[m]))
        return Envelope.of(self.letters.belief, self.game.actions(m), payoffs, is_upper=True)


def mix_of(labels: Sequence[str], mix: Mix) -> Line:
    """Name a choice in a sentence, with its probabilities if it is mixed."""
    return named(labels[mix.index(1)]) if 1 in mix else line("a mixture of ", mixture(labels, mix))
