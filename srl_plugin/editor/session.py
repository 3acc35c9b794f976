"""What the editor's page can ask for. Each request and each answer is a JSON object.

A request names the `version` of the sentence that it saw, so no tab overwrites another's work.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress

from srl_plugin.annotation.roles import VERB_CONTINUATION
from srl_plugin.annotation.sentence import STATUSES, Argument, Predicate, Sentence
from srl_plugin.editor import edits
from srl_plugin.editor.adviser import Adviser
from srl_plugin.editor.labels_file import ChangedOnDiskError, LabelsFile
from srl_plugin.editor.lexicon import Choice, Lexicon
from srl_plugin.errors import SrlError
from srl_plugin.formats import reviewed
from srl_plugin.joint.frame_links import NO_FRAME
from srl_plugin.loading import load
from srl_plugin.pages import drawing, viewer
from srl_plugin.storage import records
from srl_plugin.storage.records import Record, label, optional, required

# This many of a file's first sentences tell what kind of labels it has.
_SAMPLE_SIZE = 200
_STATUS_MEANINGS = {
    "happened": "true, in the past or present",
    "did_not_happen": "untrue, in the past or present",
    "future": "going to be, or not to be",
    "possible": "uncertain, or within someone's power",
    "wanted": "ordered, advised, wished, tried for or intended",
    "conditional": "a condition, or resting on one",
    "question": "asked, directly or not",
    "mentioned": "named, with no claim that it occurs",
}
_NOT_JUDGED = Choice("", "not judged, so nothing is learned")


class Session:
    """One file that is being edited. Only `save` may be called while another method runs."""

    def __init__(self, path: str, model: str | None) -> None:
        self._open(path)
        has_frames = reviewed.has_frames(self._first_sentences())
        self._adviser = Adviser(load(model or ("frames" if has_frames else None)), has_frames)
        # By a sentence's number and version: its JSON, for undoing.
        self._history: dict[tuple[int, str], bytes] = {}

    def _open(self, path: str) -> None:
        self.file = LabelsFile(path)
        entries = self.file.entries
        # The order stays as it is while sentences are corrected.
        self._least_sure_first = sorted(
            range(len(entries)), key=lambda n: (entries[n].is_accepted, entries[n].confidence)
        )

    def _first_sentences(self) -> Iterator[Sentence]:
        for number in range(min(len(self.file.entries), _SAMPLE_SIZE)):
            with suppress(SrlError):
                yield self.file.sentence(number)

    def go(self, request: Record) -> Record:
        """The sentence `step` places after `number`, or with no `number` the first to be done."""
        entries = self.file.entries
        order = self._order(request)
        if request.get("number") is None:
            number = next((n for n in order if not entries[n].is_accepted), order[0])
            return self._view(number, request)
        number = min(max(required(request, "number", int), 0), len(entries) - 1)
        position = order.index(number) + (optional(request, "step", int) or 0)
        return self._view(order[min(max(position, 0), len(order) - 1)], request)

    def _order(self, request: Record) -> list[int] | range:
        is_by_doubt = optional(request, "least_sure_first", bool)
        return self._least_sure_first if is_by_doubt else range(len(self.file.entries))

    def edit(self, request: Record) -> Record:
        number = self._current(request)
        self.file.check_unchanged()
        entry = self.file.entries[number]
        self._history[number, self._version(number)] = entry.json
        kind = required(request, "kind", str)
        if kind == "restore":
            json = self._history.get((number, required(request, "to", str)))
            if json is None:
                raise SrlError("that change was made before the editor was last started")
            self.file.restore(number, json)
        elif kind == "accept":
            self.file.change(number, self.file.sentence(number), required(request, "value", bool))
        else:
            sentence = self._edited(self.file.sentence(number), kind, request)
            self.file.change(number, sentence, entry.is_accepted)
        return self._view(number, request)

    def _edited(self, sentence: Sentence, kind: str, request: Record) -> Sentence:
        if kind == "add_predicate":
            return edits.with_new_predicate(sentence, _words(request), self._adviser)
        if kind == "split":
            word = _position(request, "word", len(sentence.words))
            return edits.with_word_split(sentence, word, required(request, "length", int))
        predicates = list(sentence.predicates)
        row = _position(request, "row", len(predicates))
        if kind == "delete_predicate":
            del predicates[row]
        else:
            predicates[row] = self._edited_predicate(sentence, predicates[row], kind, request)
        return sentence.with_predicates(predicates)

    def _edited_predicate(
        self, sentence: Sentence, predicate: Predicate, kind: str, request: Record
    ) -> Predicate:
        editor = edits.PredicateEditor(sentence, predicate, self._adviser)
        if kind == "span":
            spans, role = edits.spans_of(predicate), label(request, "role")
            is_new = request.get("span") is None
            old = None if is_new else spans[_position(request, "span", len(spans))]
            return editor.with_span(old, Argument(role, *_words(request)) if role else None)
        if kind == "negated":
            return editor.with_negated(required(request, "value", bool))
        setters = {
            "sense": editor.with_sense,
            "frame": editor.with_frame,
            "status": editor.with_status,
            "source": editor.with_source,
        }
        if kind not in setters:
            raise SrlError(f"{kind!r} is no kind of edit")
        return setters[kind](label(request, "value"))

    def choices(self, request: Record) -> Record:
        """What the field `kind` of a predicate can be."""
        sentence = self.file.sentence(self._current(request))
        predicate = sentence.predicates[_position(request, "row", len(sentence.predicates))]
        lexicon, kind = self._adviser.lexicon(sentence), required(request, "kind", str)
        if kind == "role":
            piece = Choice(VERB_CONTINUATION, "a further word of the predicate")
            choices = [*lexicon.roles(predicate), piece]
        elif kind == "sense":
            choices = lexicon.senses(sentence, predicate)
        elif kind == "frame":
            none = Choice(NO_FRAME, "no frame fits")
            choices = [*lexicon.frames(sentence, predicate), none, _NOT_JUDGED]
        else:
            choices = [*(Choice(name, _STATUS_MEANINGS[name]) for name in STATUSES), _NOT_JUDGED]
        return {"choices": [choice._asdict() for choice in choices]}

    def state(self, request: Record) -> Record:
        """What another tab or another program may have changed."""
        try:
            self.file.check_unchanged()
            conflict = None
        except ChangedOnDiskError as error:
            conflict = str(error)
        number = min(required(request, "number", int), len(self.file.entries) - 1)
        return {
            "version": self._version(max(number, 0)),
            "conflict": conflict,
            "unsaved": self.file.num_unsaved,
        }

    def reload(self, request: Record) -> Record:
        """Take the file as it is on disk, in place of any changes that could not be saved."""
        self._open(self.file.path)
        return self.go(request)

    def save(self, request: Record) -> Record:
        self.file.save()
        return {}

    def _current(self, request: Record) -> int:
        number = _position(request, "number", len(self.file.entries))
        if required(request, "version", str) != self._version(number):
            raise SrlError("this sentence has been changed in another tab, so nothing was done")
        return number

    def _version(self, number: int) -> str:
        return hashlib.sha256(self.file.entries[number].json).hexdigest()[:16]

    def _view(self, number: int, request: Record) -> Record:
        entries = self.file.entries
        entry = entries[number]
        view = {
            "number": number,
            "version": self._version(number),
            "position": self._order(request).index(number),
            "total": len(entries),
            "num_accepted": sum(entry.is_accepted for entry in entries),
            "accepted": entry.is_accepted,
            "place": f"{os.path.basename(self.file.path)}:{entry.line}",
            "id": entry.id if isinstance(entry.id, str | None) else records.dump(entry.id),
            "confidence": entry.confidence,
        }
        try:
            sentence = self.file.sentence(number)
        except SrlError as error:
            return {**view, "error": str(error), "html": "", "words": [], "predicates": []}
        rows, lexicon = drawing.rows_of(sentence), self._adviser.lexicon(sentence)
        macros = viewer.template("drawing.html").module
        return {
            **view,
            "html": str(macros.drawn(sentence, rows, with_meanings=True)),  # type: ignore[attr-defined]
            "text": sentence.text,
            "words": sentence.words,
            # Python counts characters, as the page does once it has spread the text.
            "offsets": sentence.offsets,
            "lacks_advice": not self._adviser.fits(sentence),
            "has_frames": lexicon.has_frames,
            "has_senses": lexicon.has_senses,
            "predicates": [
                {"title": row.title, **_fields(predicate, lexicon)}
                for row, predicate in zip(rows, sentence.predicates, strict=True)
            ],
        }


def _fields(predicate: Predicate, lexicon: Lexicon) -> Record:
    names = ("sense", "frame", "status", "negated", "source")
    spans = edits.spans_of(predicate)
    return {
        **{name: getattr(predicate, name) for name in names},
        "gloss": lexicon.gloss(predicate.sense),
        "num_pieces": len(predicate.pieces),
        "spans": [{"role": span.role, "start": span.start, "end": span.end} for span in spans],
    }


def _words(request: Record) -> tuple[int, int]:
    return required(request, "start", int), required(request, "end", int)


def _position(request: Record, key: str, count: int) -> int:
    position = required(request, key, int)
    if not 0 <= position < count:
        raise SrlError(f"there is no {key} {position}")
    return position
