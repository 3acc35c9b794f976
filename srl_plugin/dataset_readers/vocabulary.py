"""What models learn by counting. It lives in AllenNLP's vocabulary, and so in every archive.

A namespace lists its items commonest first, and models rely on that order.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Optional

from allennlp.common.checks import ConfigurationError
from allennlp.data import Instance, Vocabulary

from srl_plugin import senses
from srl_plugin.annotation import Sentence
from srl_plugin.dependency_slots import paths_below
from srl_plugin.formats import lexicon as lexicon_files
from srl_plugin.text import language_of

ROLES = "role_labels"
SENSES = "sense_labels"
LANGUAGES = "language_labels"
# Has an item if any sentence had all its predicates annotated.
COMPLETE = "complete_labels"
POS = "pos_labels"
RELATIONS = "relation_labels"
# Where the trees came from: a spaCy pipeline's name, or GIVEN_TREES.
TREE_SOURCES = "tree_source_labels"
GIVEN_TREES = "(given)"
# For each length, the dependency paths below predicates.
PATHS = "path{}_labels"
# Items are [unit, sense] while they are counted, and [unit, sense, count] once stored.
_INVENTORY = "inventory_labels"


def items_of(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """The (namespace, item) pairs that a training sentence adds."""
    if language := language_of(sentence.text):
        yield LANGUAGES, language
    if sentence.complete:
        yield COMPLETE, "complete"
    if sentence.deps:
        yield TREE_SOURCES, sentence.parser or GIVEN_TREES
        yield from ((RELATIONS, relation) for relation in sentence.deps if relation)
        yield from ((POS, tag) for tag in sentence.pos or () if tag)
    for predicate in sentence.predicates:
        yield from ((ROLES, argument.role) for argument in predicate.arguments)
        if predicate.sense:
            yield SENSES, predicate.sense
            for key in senses.lookup_keys(sentence, predicate):
                yield _INVENTORY, json.dumps([key, predicate.sense])
        if sentence.deps:
            for length, path in {found[:2] for found in paths_below(sentence, predicate)}:
                yield PATHS.format(length), path


def listed(vocab: Vocabulary, namespace: str) -> list[str]:
    """A namespace's items. Asking AllenNLP for a missing one would create it, unsavably empty."""
    if namespace not in vocab.get_namespaces():
        return []
    return list(vocab.get_index_to_token_vocabulary(namespace).values())


def numbered(vocab: Vocabulary, namespace: str, first: int = 0) -> dict[str, int]:
    return {item: number for number, item in enumerate(listed(vocab, namespace), first)}


def sense_inventory(vocab: Vocabulary) -> senses.SenseInventory:
    entries = list(map(json.loads, listed(vocab, _INVENTORY)))
    if any(len(entry) != 3 for entry in entries):
        raise ConfigurationError('this model needs "vocabulary": {"type": "srl"} in its config')
    return senses.SenseInventory(entries)


@Vocabulary.register("srl", constructor="from_corpus")
class SrlVocabulary(Vocabulary):
    @classmethod
    def from_corpus(
        cls, instances: Iterable[Instance], lexicon: Optional[str] = None
    ) -> "SrlVocabulary":
        """
        lexicon: CFN's frame_info.json or FrameNet's folder, for frames that training lacks.
        """
        counts: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        for instance in instances:
            instance.count_vocab_items(counts)
        # Equally common items go in alphabetical order, and not in order of arrival, because
        # `--recover` builds the vocabulary again and loader workers deliver in no fixed order.
        ordered = {namespace: dict(sorted(each.items())) for namespace, each in counts.items()}
        entries = [
            [*json.loads(pair), count] for pair, count in ordered.pop(_INVENTORY, {}).items()
        ]
        vocab = cls(ordered)
        if lexicon:
            frames, units = lexicon_files.read(lexicon)
            vocab.add_tokens_to_namespace(list(frames), SENSES)
            entries += [[unit, frame, 0] for unit, frame in units]
        vocab.add_tokens_to_namespace(list(map(json.dumps, entries)), _INVENTORY)
        return vocab
