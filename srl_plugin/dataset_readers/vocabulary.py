"""What models learn by counting. It lives in AllenNLP's vocabulary, and so in every archive.

A namespace lists its items commonest first, and models rely on that order.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from allennlp.data import Instance, Vocabulary

from srl_plugin.annotation import Sentence
from srl_plugin.text import language_of

ROLES = "role_labels"
LANGUAGES = "language_labels"
# Has an item if any sentence had all its predicates annotated.
COMPLETE = "complete_labels"


def items_of(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """The (namespace, item) pairs that a training sentence adds."""
    if language := language_of(sentence.text):
        yield LANGUAGES, language
    if sentence.complete:
        yield COMPLETE, "complete"
    for predicate in sentence.predicates:
        for argument in predicate.arguments:
            yield ROLES, argument.role


def listed(vocab: Vocabulary, namespace: str) -> list[str]:
    """A namespace's items. Asking AllenNLP for a missing one would create it, unsavably empty."""
    if namespace not in vocab.get_namespaces():
        return []
    return list(vocab.get_index_to_token_vocabulary(namespace).values())


@Vocabulary.register("srl", constructor="from_corpus")
class SrlVocabulary(Vocabulary):
    @classmethod
    def from_corpus(cls, instances: Iterable[Instance]) -> "SrlVocabulary":
        """Equally common items go in alphabetical order, and not in order of arrival.

        `--recover` builds the vocabulary again, and loader workers deliver in no fixed order.
        """
        counts: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        for instance in instances:
            instance.count_vocab_items(counts)
        return cls({namespace: dict(sorted(each.items())) for namespace, each in counts.items()})
