"""AllenNLP's SRL predictor interface, with no PyTorch, for scripts that were written against it."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from srl_plugin.annotation import bio
from srl_plugin.annotation.sentence import WORD_COLUMNS, Predicate, Sentence
from srl_plugin.errors import SrlError
from srl_plugin.labelling import reporting
from srl_plugin.language import learned
from srl_plugin.loading import load
from srl_plugin.results import Result
from srl_plugin.senses.word_classes import VERB
from srl_plugin.storage.records import Record
from srl_plugin.streaming.chunks import Unread
from srl_plugin.streaming.labeller import StreamingLabeller

# AllenNLP's `from_path` takes these, and none has a bearing here.
_UNUSED_OPTIONS = ("dataset_reader_to_load", "frozen", "import_plugins", "language")
_NAMES = (None, "semantic_role_labeling", "semantic-role-labeling", "constrained_srl")
# Each of these is a verb only where it is some verb's modal.
_AMBIGUOUS_MODALS = ("will", "may", "can", "must", "might", "wo", "ca", "ll", "d", "'d", "need")


class Predictor:
    """Labels one sentence at a time, and answers as AllenNLP's `semantic_role_labeling` does.

    >>> Predictor.from_path("en").predict(sentence="Dogs bark.")["verbs"][0]["description"]
    '[ARG0: Dogs] [V: bark] .'
    """

    def __init__(self, labeller: StreamingLabeller, verbs_only: bool = True) -> None:
        self._labeller, self._verbs_only = labeller, verbs_only

    @classmethod
    def from_path(
        cls,
        archive_path: str | os.PathLike[str] | None = None,
        predictor_name: str | None = None,
        cuda_device: int = -1,
        **options: Any,
    ) -> "Predictor":
        """Load a model, with the path and the options of `srl_plugin.load`.

        `auxiliaries` and `verbs_only` are true unless they are given.
        """
        if predictor_name not in _NAMES:
            raise SrlError(f"this is a predictor of semantic roles, and not {predictor_name!r}")
        options = {name: value for name, value in options.items() if name not in _UNUSED_OPTIONS}
        if options.pop("overrides", None):
            raise SrlError('"overrides" is not taken; give the options of srl_plugin.load')
        verbs_only = options.pop("verbs_only", True)
        labeller = load(archive_path, **{"auxiliaries": True, "device": cuda_device, **options})
        return cls(labeller, verbs_only)

    def predict(self, sentence: str) -> Record:
        return self.predict_json({"sentence": sentence})

    def predict_tokenized(self, tokenized_sentence: Sequence[str]) -> Record:
        if isinstance(tokenized_sentence, str):
            raise SrlError("predict_tokenized takes a list of words; give a string to predict")
        return self.predict_json({"words": list(tokenized_sentence)})

    def predict_json(self, inputs: Mapping[str, Any]) -> Record:
        """Label a "sentence" or "words", which may come with "targets" or "predicates"."""
        record = _record(inputs)
        return self._answer(record, self._labeller(record))

    def predict_batch_json(self, inputs: Iterable[Mapping[str, Any]]) -> list[Record]:
        records = list(map(_record, inputs))
        read = (Unread.of(record, f"input {number}") for number, record in enumerate(records))
        answers = []
        for record, result in zip(records, self._labeller.stream(read), strict=True):
            if result.errors:
                raise SrlError(f"{result.place}: {result.errors[0]}")
            answers.append(self._answer(record, reporting.report(result, reporting.warn)))
        return answers

    def _answer(self, record: Record, result: Result) -> Record:
        [sentence] = result.sentences
        predicates: Sequence[Predicate] = sentence.predicates
        if record.get("targets") is None and record.get("predicates") is None:
            predicates = [
                verb for verb in predicates if verb.pos in (VERB, None) or not self._verbs_only
            ]
            if self._labeller.reports_auxiliaries:
                predicates = sorted([*predicates, *_modals(sentence)], key=lambda verb: verb.index)
        verbs = [_verb(predicate, sentence) for predicate in predicates]
        return {"verbs": verbs, "words": list(sentence.words)}


def _record(inputs: Mapping[str, Any]) -> Record:
    """The keys that matter. AllenNLP reads only one, so a script's record may have any others."""
    if not isinstance(inputs, Mapping) or inputs.keys().isdisjoint(("sentence", "words")):
        raise SrlError('expected a dict with "sentence" or "words"')
    is_split = "sentence" not in inputs or "predicates" in inputs
    if "words" not in inputs and "predicates" in inputs:
        raise SrlError('"predicates" goes with "words"; with "sentence", give "targets"')
    keys = ("words", "predicates", "parser", *WORD_COLUMNS) if is_split else ("sentence", "targets")
    return {key: inputs[key] for key in keys if key in inputs}


def _modals(sentence: Sentence) -> Iterator[Predicate]:
    """An empty predicate for each "will" or "can", which AllenNLP gives and PropBank lacks."""
    taken = {
        index
        for verb in sentence.predicates
        if verb.pos in (VERB, None)
        for index in verb.word_indices
    }
    modals = {
        argument.start
        for predicate in sentence.predicates
        for argument in predicate.arguments
        if argument.role.endswith("M-MOD")
    }
    for index, typed in enumerate(sentence.words):
        word = typed.lower().replace("’", "'")
        is_plainly_one = learned.tag_of(word) == "MD" and word not in _AMBIGUOUS_MODALS
        if index not in taken and (is_plainly_one or (index in modals and word.isascii())):
            yield Predicate(index)


def _verb(predicate: Predicate, sentence: Sentence) -> Record:
    spans = bio.flat_spans(predicate)
    return {
        "verb": sentence.words[predicate.index],
        "description": bio.description(spans, sentence.words),
        "tags": bio.spans_to_tags(spans, len(sentence.words)),
    }
