"""A stand-in for a model that gives statuses and sources, and reads one sentence at a time."""

from srl_plugin import Argument, Predicate
from srl_plugin.backends.requests import Answer
from srl_plugin.streaming.labeller import StreamingLabeller

SAYING = {"said", "asked", "claims", "说"}
DOING = {"won", "lost", "left", "paid", "ran", "Won", "赢", "输", "走"}


class ScriptedBackend:
    """The word before a verb is its agent. The nearest verb of saying gives the source."""

    reads_trees, parser, gives_pos = False, None, True

    def __init__(self, language="en", status="happened"):
        self.language, self.status = language, status
        self.reads_characters = language == "zh"

    def given(self, predicate):
        return predicate.unlabelled()

    def check(self, request):
        pass

    def label(self, batch):
        return [Answer(self._labelled(request.sentence)) for request in batch]

    def _labelled(self, sentence):
        words = sentence.words
        saying = [index for index, word in enumerate(words) if word in SAYING and index]
        predicates = []
        for index, word in enumerate(words):
            if word not in SAYING | DOING:
                continue
            agent = (Argument("ARG0", index - 1, index, entities=((index - 1, index),)),)
            verb = Predicate(index, agent if index else (), pos="verb", lemma=word)
            if self.status:
                verb = verb.changed(status=self.status, negated=False)
            others = [at for at in saying if at != index and word not in SAYING - {"claims"}]
            if others and self.status:
                at = min(others, key=lambda at: abs(at - index))
                verb = verb.changed(source=words[at - 1], source_words=(at - 1, at))
            predicates.append(verb)
        return sentence.with_predicates(predicates)


def scripted(*backends, **options):
    return StreamingLabeller(*backends or (ScriptedBackend(), ScriptedBackend("zh")), **options)
