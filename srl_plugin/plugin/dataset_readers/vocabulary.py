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

from srl_plugin import formats, pretrained
from srl_plugin.annotation.dependency_slots import paths_below
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.formats import lexicon as lexicon_files
from srl_plugin.joint import exported, frame_links
from srl_plugin.joint.blueprint import Blueprint, Labels
from srl_plugin.language import by_script, named
from srl_plugin.plugin.compat import extracted_archive
from srl_plugin.plugin.dataset_readers import incomplete_labels, new_labels
from srl_plugin.senses.counting import sense_entries
from srl_plugin.senses.inventory import Entry, SenseInventory
from srl_plugin.senses.word_classes import annotated_class
from srl_plugin.storage import archives

ROLES = "role_labels"
SENSES = "sense_labels"
LANGUAGES = "language_labels"
# Has an item if any sentence had all its predicates annotated.
COMPLETE = "complete_labels"
# Has "pos" or "status" if any predicate had that, and "head" or "entities" if any argument did.
_NOTES = "note_labels"
POS = "pos_labels"
RELATIONS = "relation_labels"
# Where the trees came from: a spaCy pipeline's name, or GIVEN_TREES.
TREE_SOURCES = "tree_source_labels"
GIVEN_TREES = "(given)"
# For each length, the dependency paths below predicates.
PATHS = "path{}_labels"
# A joint model's `Blueprint`, as its one item.
BLUEPRINT = "blueprint_labels"
# Items are [unit or word, sense, count].
_INVENTORY, _FORMS = "inventory_labels", "form_labels"
# Items are [sense, role, meaning].
_ELEMENTS = "element_labels"
# Items are [sense, role, function tag].
_FUNCTIONS = "function_labels"
# Items are [frame, element, number].
_CORE_ELEMENTS = "core_element_labels"
# Items are [sense or unit, frame, count], and [sense, frame, role, element].
_FRAME_COUNTS, _ROLE_ELEMENTS = "frame_count_labels", "role_element_labels"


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
        if annotated_class(sentence, predicate):
            yield _NOTES, "pos"
        if sentence.heads or any(argument.heads for argument in predicate.arguments):
            yield _NOTES, "head"
        if predicate.status:
            yield _NOTES, "status"
        if any(argument.entities is not None for argument in predicate.arguments):
            yield _NOTES, "entities"
        if predicate.sense:
            yield SENSES, predicate.sense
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


def language_code(vocab: Vocabulary) -> str:
    """The language that the config stated, or else that of the training data's script."""
    return next(iter(listed(vocab, LANGUAGES)), "en")


def _entries(vocab: Vocabulary, namespace: str) -> list[Any]:
    return [tuple(json.loads(item)) for item in listed(vocab, namespace)]


def _unit_entries(vocab: Vocabulary) -> list[Entry]:
    if listed(vocab, SENSES) and not listed(vocab, _FORMS):
        raise ConfigurationError(
            'this model needs "vocabulary": {"type": "srl"} in its config, and senses in its data'
        )
    return _entries(vocab, _INVENTORY)


def sense_inventory(vocab: Vocabulary) -> SenseInventory:
    return SenseInventory(_unit_entries(vocab), named(language_code(vocab)))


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
        units=_unit_entries(vocab),
        forms=_entries(vocab, _FORMS),
        elements=_entries(vocab, _ELEMENTS),
        language=language_code(vocab),
        is_complete=bool(listed(vocab, COMPLETE)),
        has_pos="pos" in listed(vocab, _NOTES),
        has_heads="head" in listed(vocab, _NOTES),
        functions=_entries(vocab, _FUNCTIONS),
        core_elements=_entries(vocab, _CORE_ELEMENTS),
        has_statuses="status" in listed(vocab, _NOTES),
        has_entities="entities" in listed(vocab, _NOTES),
        frame_counts=_entries(vocab, _FRAME_COUNTS),
        role_elements=_entries(vocab, _ROLE_ELEMENTS),
    )


@Vocabulary.register("srl", constructor="from_corpus")
class SrlVocabulary(Vocabulary):
    """AllenNLP's vocabulary, with the counts of senses and a lexicon."""

    @classmethod
    def from_corpus(
        cls,
        instances: Iterable[Instance],
        lexicon: Optional[str] = None,
        archive: Optional[str] = None,
        language: Optional[str] = None,
        sense_counts: Optional[str] = None,
    ) -> "SrlVocabulary":
        """Count the training data.

        lexicon: CFN's frame_info.json, FrameNet's folder or PropBank's frames, for the senses
            and roles that training lacks.
        archive: an archive, an export or a bundled model's name. Its labels and counts are
            kept, and added to.
        language: a code such as "de". Without it, the text's script decides: English for Latin.
        sense_counts: an srl_jsonl corpus whose senses are counted, in place of those of the
            training data and the archive.
        """
        earlier = stored_vocabulary(archive) if archive else Vocabulary()
        known = lexicon_files.read(lexicon) if lexicon else lexicon_files.Lexicon()
        counts, sentences = _count(instances)
        if archive:
            senses = [*listed(earlier, SENSES), *known.frames]
            new_labels.warn(sentences, listed(earlier, ROLES), senses)
            new_labels.warn_of_links(sentences, _entries(earlier, _FRAME_COUNTS))
            new_labels.warn_of_elements(sentences, [*_entries(earlier, _ELEMENTS), *known.elements])
            # A model that has looked its targets up goes on doing so: its finder is untrained.
            counts.pop(COMPLETE, None)
        if "status" not in listed(earlier, _NOTES):
            incomplete_labels.warn_of_negation(sentences)
        incomplete_labels.warn_of_frames(sentences)

        vocab = cls()
        if language:
            vocab.add_token_to_namespace(language, LANGUAGES)
        merged = {_INVENTORY, _FORMS, _FRAME_COUNTS, _ROLE_ELEMENTS}
        for namespace in sorted({*counts, *earlier.get_namespaces()} - merged):
            items = listed(earlier, namespace) + _commonest_first(counts[namespace])
            vocab.add_tokens_to_namespace(items, namespace)
        vocab.add_tokens_to_namespace(list(known.frames), SENSES)
        vocab._add_entries(known.elements, _ELEMENTS)
        vocab._add_entries(known.functions, _FUNCTIONS)
        vocab._add_entries(known.core_elements, _CORE_ELEMENTS)
        frames = frame_links.frame_counts(sentences, _entries(earlier, _FRAME_COUNTS))
        vocab._add_entries(frames, _FRAME_COUNTS)
        elements = frame_links.role_elements(sentences, _entries(earlier, _ROLE_ELEMENTS))
        vocab._add_entries(elements, _ROLE_ELEMENTS)
        counted = formats.read(sense_counts, "srl_jsonl") if sense_counts else None
        earlier_units = _entries(earlier, _INVENTORY)
        listed_units = [*known.units, *_added_to_lexicon(sentences, earlier_units)]
        forms, units = sense_entries(
            sentences,
            counted,
            named(language or language_code(earlier)),
            earlier_forms=_entries(earlier, _FORMS),
            earlier_units=[*earlier_units, *((*unit, 0) for unit in listed_units)],
        )
        vocab._add_entries(forms, _FORMS)
        vocab._add_entries(units, _INVENTORY)
        return vocab

    def _add_entries(self, entries: Iterable[tuple[object, ...]], namespace: str) -> None:
        self.add_tokens_to_namespace([json.dumps(entry) for entry in entries], namespace)


def _added_to_lexicon(
    sentences: Iterable[Sentence], earlier_units: Iterable[Entry]
) -> list[tuple[str, str]]:
    """A model with a lexicon has learned to choose only from that, so corrections join it."""
    if all(count for _, _, count in earlier_units):
        return []
    targets = (target for sentence in sentences for target in sentence.predicates)
    return sorted({(t.lexical_unit, t.sense) for t in targets if t.lexical_unit and t.sense})


def stored_vocabulary(model: str) -> Vocabulary:
    """That of an archive, or as much of it as an export holds."""
    path = pretrained.resolve(model)
    if not exported.is_export(path):
        with extracted_archive(path) as folder:
            return Vocabulary.from_files(os.path.join(folder, "vocabulary"))
    return vocabulary_of(*exported.description_of(dict(archives.members(path)), path))


def vocabulary_of(plan: Blueprint, known: Labels) -> Vocabulary:
    """The reverse of `blueprint` and `labels`."""
    notes = {"pos": known.has_pos, "head": known.has_heads}
    notes |= {"status": known.has_statuses, "entities": known.has_entities}
    vocab = SrlVocabulary()
    vocab.add_token_to_namespace(json.dumps(vars(plan)), BLUEPRINT)
    vocab.add_token_to_namespace(known.language, LANGUAGES)
    vocab.add_tokens_to_namespace(["complete"] if known.is_complete else [], COMPLETE)
    vocab.add_tokens_to_namespace([note for note, is_known in notes.items() if is_known], _NOTES)
    vocab.add_tokens_to_namespace(known.roles, ROLES)
    vocab.add_tokens_to_namespace(known.senses, SENSES)
    vocab._add_entries(known.units, _INVENTORY)
    vocab._add_entries(known.forms, _FORMS)
    vocab._add_entries(known.elements, _ELEMENTS)
    vocab._add_entries(known.functions, _FUNCTIONS)
    vocab._add_entries(known.core_elements, _CORE_ELEMENTS)
    vocab._add_entries(known.frame_counts, _FRAME_COUNTS)
    vocab._add_entries(known.role_elements, _ROLE_ELEMENTS)
    return vocab


def _count(instances: Iterable[Instance]) -> tuple[dict[str, Counter[str]], list[Sentence]]:
    """Each namespace's items, and the training sentences."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    sentences = []
    for instance in instances:
        instance.count_vocab_items(counts)
        example = instance["examples"].metadata
        if not example.is_held_out:
            sentences.append(example.sentence)
    return counts, sentences


def _commonest_first(counts: Counter[str]) -> list[str]:
    """Equally common items go in alphabetical order, and not in order of arrival.

    `--recover` counts again, and loader workers deliver in no fixed order.
    """
    return sorted(counts, key=lambda item: (-counts[item], item))
