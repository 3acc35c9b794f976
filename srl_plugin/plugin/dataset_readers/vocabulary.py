"""What models learn by counting. It lives in AllenNLP's vocabulary, and so in every archive.

A namespace lists its items commonest first, and models rely on that order.
"""

import json
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, Optional

from allennlp.common.checks import ConfigurationError
from allennlp.data import Instance, Vocabulary

from srl_plugin.annotation.dependency_slots import paths_below
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.formats import lexicon as lexicon_files
from srl_plugin.joint.blueprint import Blueprint, Labels
from srl_plugin.language import by_script
from srl_plugin.plugin.compat import extracted_archive
from srl_plugin.senses import inventory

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
# A joint model's `Blueprint`, as its one item.
BLUEPRINT = "blueprint_labels"
# Items are [unit or word, sense] while they are counted, and gain the count once stored.
_INVENTORY, _FORMS = "inventory_labels", "form_labels"
# Items are [sense, role, meaning].
_ELEMENTS = "element_labels"


def items_of(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """The (namespace, item) pairs that a training sentence adds."""
    if language := by_script(sentence.text):
        yield LANGUAGES, language.code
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
            for key in inventory.lookup_keys(sentence, predicate):
                yield _INVENTORY, json.dumps([key, predicate.sense])
            word = inventory.form_at(sentence, predicate.index)
            yield _FORMS, json.dumps([word, predicate.sense])
            for argument in predicate.arguments:
                yield _ELEMENTS, json.dumps([predicate.sense, argument.role, ""])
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


def _entries(vocab: Vocabulary, namespace: str) -> list[Any]:
    entries = list(map(json.loads, listed(vocab, namespace)))
    if any(len(entry) != 3 for entry in entries):
        raise ConfigurationError('this model needs "vocabulary": {"type": "srl"} in its config')
    return entries


def sense_inventory(vocab: Vocabulary) -> inventory.SenseInventory:
    return inventory.SenseInventory(_entries(vocab, _INVENTORY))


def blueprint(vocab: Vocabulary) -> Blueprint:
    if not listed(vocab, BLUEPRINT):
        raise ConfigurationError(
            'joint_srl needs an encoder in "network": {"pretrained_file": ...}, '
            'or a vocabulary with the "archive" of another joint_srl'
        )
    return Blueprint(**json.loads(listed(vocab, BLUEPRINT)[0]))


def labels(vocab: Vocabulary) -> Labels:
    return Labels(
        listed(vocab, ROLES),
        listed(vocab, SENSES),
        units=_entries(vocab, _INVENTORY),
        forms=_entries(vocab, _FORMS),
        elements=_entries(vocab, _ELEMENTS),
        language=next(iter(listed(vocab, LANGUAGES)), "en"),
        is_complete=bool(listed(vocab, COMPLETE)),
    )


@Vocabulary.register("srl", constructor="from_corpus")
class SrlVocabulary(Vocabulary):
    @classmethod
    def from_corpus(
        cls,
        instances: Iterable[Instance],
        lexicon: Optional[str] = None,
        archive: Optional[str] = None,
    ) -> "SrlVocabulary":
        """
        lexicon: CFN's frame_info.json, FrameNet's folder or PropBank's frames, for the senses
            and roles that training lacks.
        archive: a model whose labels and counts are kept, and added to.
        """
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for instance in instances:
            instance.count_vocab_items(counts)
        earlier = Vocabulary()
        if archive:
            with extracted_archive(os.path.expanduser(archive)) as folder:
                earlier = Vocabulary.from_files(os.path.join(folder, "vocabulary"))
            # A model that has looked its targets up goes on doing so: its finder is untrained.
            counts.pop(COMPLETE, None)
        known = lexicon_files.read(lexicon) if lexicon else lexicon_files.Lexicon()
        uncounted = {_INVENTORY: [[*pair, 0] for pair in known.units], _FORMS: []}
        vocab = cls()
        for namespace in sorted({*counts, *earlier.get_namespaces(), *uncounted}):
            own, items = counts[namespace], listed(earlier, namespace)
            if namespace in uncounted:
                stored = _entries(earlier, namespace)
                own.update({json.dumps(entry[:2]): entry[2] for entry in stored})
                entries = [[*json.loads(pair), n] for pair, n in sorted((+own).items())]
                entries += [entry for entry in stored if not entry[2]] + uncounted[namespace]
                items = list(map(json.dumps, entries))
            else:
                # Equally common items go in alphabetical order, and not in order of arrival:
                # `--recover` counts again, and loader workers deliver in no fixed order.
                items += sorted(sorted(own), key=own.__getitem__, reverse=True)
            vocab.add_tokens_to_namespace(items, namespace)
        vocab.add_tokens_to_namespace(list(known.frames), SENSES)
        vocab.add_tokens_to_namespace(list(map(json.dumps, known.elements)), _ELEMENTS)
        return vocab
