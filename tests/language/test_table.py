import pickle

import pytest

from srl_plugin import SrlError, language
from srl_plugin.annotation.text import Script
from srl_plugin.language.tokenizing import tokenize


def words_of(text, code):
    return [text[start:end] for start, end in tokenize(text, language.named(code).split)]


def test_german_gets_neither_english_words_nor_english_lemmas():
    german, english = language.named("de"), language.named("en")
    assert (german.name, german.script) == ("German", Script.LATIN)
    assert words_of("Tee bzw. Kaffee", "de") == ["Tee", "bzw.", "Kaffee"]
    assert words_of("Tee bzw. Kaffee", "en") == ["Tee", "bzw", ".", "Kaffee"]
    assert [german.lemmatize(word) for word in ("Häuser", "war")] == ["haus", "sein"]
    assert [english.lemmatize(word) for word in ("Häuser", "war")] == ["häuser", "war"]
    assert german.is_listed_word("verkaufen") and not english.is_listed_word("verkaufen")


def test_a_language_that_no_library_knows_gets_neutral_words_and_no_lemmas():
    unknown = language.named("qaa")
    assert words_of("don't go.", "qaa") == ["don't", "go", "."]
    assert (unknown.lemmatize("Dogs"), unknown.is_listed_word("dog")) == ("dogs", False)
    assert unknown.script is None


def test_a_language_is_told_apart_from_its_script():
    assert language.named("ru").script is Script.OTHER
    assert language.named("ru").lemmatize("книги") == "книга"


@pytest.mark.parametrize("text, code", [("Hunde", "en"), ("买书", "zh"), ("книги", "other")])
def test_a_language_that_was_told_by_script_has_english_lemmas(text, code):
    assumed = language.by_script(text)
    assert assumed is language.named(code)
    assert (assumed.lemmatize("Sold"), assumed.lemmatize("Книги")) == ("sell", "книги")


def test_text_without_letters_tells_no_language():
    assert language.by_script("3 + 4") is None


@pytest.mark.parametrize("code", ["German", "", "en-GB", "../de"])
def test_what_is_no_code_is_refused(code):
    with pytest.raises(SrlError, match="no language code"):
        language.named(code)


@pytest.mark.parametrize("code", ["en", "zh", "de"])
def test_a_language_can_be_pickled(code):
    copy = pickle.loads(pickle.dumps(language.named(code)))
    assert list(copy.split("Go!")) == ["Go", "!"]
