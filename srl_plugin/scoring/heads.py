"""Head scores, by the rules of CoNLL-2009's eval09.pl."""

from srl_plugin.annotation.head_spans import with_heads, with_tree
from srl_plugin.annotation.roles import long_spelling
from srl_plugin.annotation.sense_names import split_sense
from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.scoring.roles import Item, RoleScorer, paired
from srl_plugin.scoring.tally import Tally

_SENSE = ""


class HeadScorer(RoleScorer):
    """Counts the arguments' head words.

    `overall` is the official labelled score, in which a sense is one more dependency.
    """

    counts_false_predicates = True

    def __init__(self) -> None:
        super().__init__()
        self._of_gold_predicates = Tally()

    def items(self, predicate: Predicate) -> list[Item]:
        arguments = {
            (long_spelling(argument.role), head)
            for argument in predicate.arguments
            for head in argument.heads
        }
        # Only the part after the dot is compared, and 1 is the same as 01.
        number = split_sense(predicate.sense).number
        return [(_SENSE, number.lstrip("0")), *arguments]

    def add(self, gold: Sentence, predicted: Sentence, found: Sentence | None = None) -> None:
        gold, predicted = by_heads(gold, predicted)
        super().add(gold, predicted, found)
        for predicate, answer in paired(gold, predicted):
            if predicate:
                self._of_gold_predicates.compare(
                    self._items(predicate)[1:], self._items(answer)[1:]
                )

    def roles(self) -> dict[str, Tally]:
        return {role: tally for role, tally in super().roles().items() if role != _SENSE}

    def views(self) -> dict[str, Tally]:
        return {
            **super().views(),
            "arguments": sum(self.roles().values(), Tally()),
            "senses": self.by_role[_SENSE],
            "roles": self._of_gold_predicates,
        }


def by_heads(gold: Sentence, predicted: Sentence) -> tuple[Sentence, Sentence]:
    """The two, with heads that can be compared."""
    if predicted.parser and predicted.parser != gold.parser:
        # Another scheme puts the heads elsewhere, so find the gold spans' heads in its tree.
        gold = with_tree(gold, predicted)
    return with_heads(gold), with_heads(predicted)
