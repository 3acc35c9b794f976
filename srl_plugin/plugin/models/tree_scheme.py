"""Checks that a model's input trees are of the scheme that it was trained on."""

from collections.abc import Collection, Sequence

from allennlp.data import Vocabulary

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.errors import SrlError
from srl_plugin.plugin.dataset_readers import vocabulary


class TreeScheme:
    """The relations and tags of the training trees. Number 0 stands for any other."""

    def __init__(self, vocab: Vocabulary) -> None:
        self.relations = vocabulary.numbered(vocab, vocabulary.RELATIONS, first=1)
        self.tags = vocabulary.numbered(vocab, vocabulary.POS, first=1)
        self._sources = vocabulary.listed(vocab, vocabulary.TREE_SOURCES)
        self.parser = next((name for name in self._sources if name != vocabulary.GIVEN_TREES), None)

    def check(self, sentence: Sentence, needs_tags: bool) -> None:
        if not sentence.words:
            return
        if sentence.heads is None or sentence.deps is None:
            raise SrlError(
                'this model reads dependency trees: give "words" with "heads" and "deps"'
                + (' and "pos"' if needs_tags and self.tags else "")
                + ', or train it with a "parser"'
            )
        if sentence.parser:
            if sentence.parser not in self._sources:
                source = self._sources[0].replace(vocabulary.GIVEN_TREES, "its corpus")
                raise SrlError(
                    f"these trees are from {sentence.parser}, and the model was trained on those "
                    f"of {source}: train it with the parser that it will be used with"
                )
            return
        if vocabulary.GIVEN_TREES not in self._sources:
            raise SrlError(
                f"this model reads the trees of {self.parser}, and these may be of another scheme: "
                f'leave out "heads" and "deps", or add "parser": "{self.parser}" if it made them'
            )
        # Schemes share many names, but few call the root the same.
        root = sentence.deps[sentence.heads.index(-1)]
        if root not in self.relations:
            raise _mismatch("relations", [root], self.relations)
        _check_mostly_known("relations", sentence.deps, self.relations)
        if needs_tags and self.tags:
            if sentence.pos is None:
                raise SrlError('this model reads parts of speech: give "pos" beside the tree')
            _check_mostly_known("tags", sentence.pos, self.tags)


def _check_mostly_known(kind: str, labels: Sequence[str], known: Collection[str]) -> None:
    unknown = [label for label in labels if label not in known]
    if len(set(unknown)) > 1 and 2 * len(unknown) > len(labels):
        raise _mismatch(kind, unknown, known)


def _mismatch(kind: str, unknown: Sequence[str], known: Collection[str]) -> SrlError:
    return SrlError(
        f"these {kind} ({', '.join(list(dict.fromkeys(unknown))[:5])}) are of another scheme than "
        f"the model's ({', '.join(list(known)[:8])} ...): use the parser that it was trained with"
    )
