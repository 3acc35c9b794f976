"""The training data of the frame parser."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from srl_plugin import Argument, Predicate, Sentence
from srl_plugin.backends.jobs import by_sentence, jobs_of
from srl_plugin.decoding.viterbi import Scores
from srl_plugin.joint.exported import ExportedModel

_BATCH_SENTENCES = 500


def at_most(count: int, exemplars: Iterable[Sentence]) -> list[Sentence]:
    """The first few exemplars of each lexical unit. Some units have hundreds."""
    seen = Counter[tuple[str | None, str | None]]()
    kept = []
    for sentence in exemplars:
        unit = sentence.predicates[0].lexical_unit, sentence.predicates[0].sense
        seen[unit] += 1
        if seen[unit] <= count:
            kept.append(sentence)
    return kept


def without_units(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """As an application gives its targets: by their words alone."""
    for sentence in sentences:
        targets = [target.changed(lexical_unit=None) for target in sentence.predicates]
        yield sentence.with_predicates(targets)


def with_heads(model: ExportedModel, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    """FrameNet marks no heads, so each element gets the one that a PropBank model would give it."""
    for start in range(0, len(sentences), _BATCH_SENTENCES):
        batch = sentences[start : start + _BATCH_SENTENCES]
        jobs = jobs_of(batch)
        bare = [job._replace(predicate=Predicate(job.predicate.index)) for job in jobs]
        targets = (
            job.predicate.changed(
                arguments=tuple(
                    _with_head(element, job.predicate, scores[2])
                    for element in job.predicate.arguments
                )
            )
            for job, scores in zip(jobs, model.encode(batch).role_scores(bare), strict=True)
        )
        yield from map(Sentence.with_predicates, batch, by_sentence(targets, batch))


def _with_head(element: Argument, target: Predicate, head_scores: Scores) -> Argument:
    """No PropBank argument holds its own predicate, so the model is no guide to one that does."""
    if element.start <= target.index < element.end and element.end - element.start > 1:
        return element
    head = element.start + int(head_scores[element.start : element.end].argmax())
    return replace(element, heads=(head,))
