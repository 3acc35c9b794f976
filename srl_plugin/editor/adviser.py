"""The model's part in editing: its lexicon, and its proposal for a predicate."""

from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.editor.lexicon import Lexicon
from srl_plugin.joint.frames import FrameTask
from srl_plugin.labelling import queries
from srl_plugin.labelling.labeller import Labeller
from srl_plugin.labelling.routing import Route
from srl_plugin.language import identifying


class Adviser:
    """A model gives no advice on another language, or on another kind of label, than its own.

    has_frames: whether the file's labels are a frame parser's. None leaves that to the model.
    """

    def __init__(self, labeller: Labeller, has_frames: bool | None) -> None:
        self._labeller, self._has_frames = labeller, has_frames
        self._lexicons: dict[str, Lexicon] = {}

    def fits(self, sentence: Sentence) -> bool:
        return self._route(sentence) is not None

    def lexicon(self, sentence: Sentence) -> Lexicon:
        route = self._route(sentence)
        if route is None:
            return Lexicon(None, bool(self._has_frames))
        if route.language.code not in self._lexicons:
            task = getattr(route.backend, "task", None)
            has_frames = isinstance(task, FrameTask) or bool(self._has_frames)
            self._lexicons[route.language.code] = Lexicon(task, has_frames)
        return self._lexicons[route.language.code]

    def proposal(self, sentence: Sentence, predicate: Predicate) -> Predicate:
        """The model's labels for the words of `predicate`, and for its sense if it has one."""
        asked = Predicate(predicate.index, pieces=predicate.pieces, sense=predicate.sense)
        route = self._route(sentence)
        if route is None:
            return asked
        given = route.backend.given(asked).changed(sense=asked.sense)
        prepared = queries.prepare_words(sentence.with_predicates([given]), self._labeller.router)
        query = queries.Query([prepared._replace(find_predicates=False).with_given_read()])
        [result] = self._labeller.label([query])
        # A sentence can be too long for the model, and still be labelled by hand.
        return result.sentences[0].predicates[0] if result.sentences else asked

    def _route(self, sentence: Sentence) -> Route | None:
        route = self._labeller.router.route_of(" ".join(sentence.words))
        mismatch = identifying.mismatch_of(sentence.words, route.language, sentence.text)
        if mismatch and mismatch.is_certain:
            return None
        task = getattr(route.backend, "task", None)
        is_other_kind = task and self._has_frames not in (None, isinstance(task, FrameTask))
        return None if is_other_kind else route
