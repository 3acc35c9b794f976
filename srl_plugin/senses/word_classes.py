"""A predicate's part of speech, and the lemma that follows from it."""

from srl_plugin.annotation.sense_names import split_sense
from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.language import Language, english_forms
from srl_plugin.language.table import ENGLISH

VERB, NOUN, ADJECTIVE = WORD_CLASSES = ("verb", "noun", "adjective")
# By the start of a Penn, Chinese Treebank or UD tag. VA is a Chinese predicative adjective.
_TAGS = {ADJECTIVE: ("JJ", "ADJ", "VA"), VERB: ("V", "MD", "AUX"), NOUN: ("NN", "NOUN", "PROPN")}
_UNIT_ENDINGS = {".v": VERB, ".n": NOUN, ".a": ADJECTIVE}


def annotated_class(sentence: Sentence, predicate: Predicate) -> str | None:
    """The predicate's own `pos`, or else what its lexical unit or its word's tag says."""
    if predicate.pos in WORD_CLASSES:
        return predicate.pos
    if ending := _UNIT_ENDINGS.get((predicate.lexical_unit or "")[-2:]):
        return ending
    tags = sentence.pos or sentence.upos
    tag = tags[predicate.index] if tags else ""
    return next((name for name, starts in _TAGS.items() if tag.startswith(starts)), None)


def lemma_of(word: str, word_class: str, sense: str | None, language: Language) -> str:
    """The lemma of a lower-case word: "sale" for "sales", though its sense is sell.01."""
    listed = language.lemmatize(word)
    if language is not ENGLISH:
        return listed
    if word_class == NOUN and word in english_forms.NOUN_LEMMAS:
        return english_forms.NOUN_LEMMAS[word]
    # A word list does not know that "building" or "bored" is no verb here.
    if word_class == ADJECTIVE or (word_class == NOUN and not word.endswith("s")):
        return word
    stems = english_forms.stems(word)
    of_sense = split_sense(sense).lemma.partition("_")[0]
    # "be" and "have" are shortened in more ways than a list can hold.
    if of_sense in (word, *stems) or (word_class == VERB and of_sense in ("be", "have")):
        return of_sense
    if listed != word:
        return listed
    guess = stems[0] if stems and not language.is_listed_word(word) else word
    return next(filter(language.is_listed_word, stems), guess)
