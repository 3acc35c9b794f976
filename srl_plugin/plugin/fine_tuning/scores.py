"""The scores that `srl fine-tune` prints."""

from collections.abc import Mapping, Sequence

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.joint.frame_links import NO_FRAME
from srl_plugin.plugin.fine_tuning.answers import answers_to
from srl_plugin.scoring import tables
from srl_plugin.streaming.labeller import StreamingLabeller

# A heading for each metric. All but the last are on the given predicates.
_HEADINGS = {
    "f1-measure-overall": "roles F1",
    "sense-accuracy": "senses",
    "status-accuracy": "statuses",
    "recall-frames": "frames",
    "accuracy": "frames",
    "f1-measure-predicates": "predicates F1",
}
Scores = dict[str, float]


def scores_of(labeller: StreamingLabeller, gold: Sequence[Sentence]) -> Scores:
    scorer = labeller.backend.task.new_scorer()  # type: ignore[attr-defined]
    given, found = (answers_to(labeller, gold, find) for find in (False, True))
    for sentence, with_given, with_found in zip(gold, given, found, strict=True):
        # A predicate that is given always gets a frame.
        predicates = [
            verb.changed(frame=None) if verb.frame == NO_FRAME else verb
            for verb in sentence.predicates
        ]
        if with_given:
            scorer.add(sentence.with_predicates(predicates), with_given, with_found)
    metrics = scorer.summary() | scorer.details()
    return {heading: metrics[name] for name, heading in _HEADINGS.items() if name in metrics}


def print_changes(columns: Mapping[str, tuple[Scores, Scores]]) -> None:
    """Each column has the scores before and after."""

    def change(heading: str, *scores: Scores) -> str:
        figures = [f"{100 * s[heading]:.1f}" if heading in s else "none" for s in scores]
        return "" if set(figures) == {"none"} else " -> ".join(figures)

    headings = dict.fromkeys(heading for _, after in columns.values() for heading in after)
    rows = [(name, *(change(name, *pair) for pair in columns.values())) for name in headings]
    tables.print_table(("before -> after", *columns), rows)
