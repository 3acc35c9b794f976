"""Lemmas from simplemma's word lists, which are named by language code."""

from functools import lru_cache


@lru_cache(maxsize=65536)
def lemmatize(word: str, word_list: str | None) -> str:
    """In lower case. Without a word list, a word is its own lemma."""
    word = word.lower()
    if word_list is None or not word.strip():
        return word
    # Models were trained with such words as "cafés" as their own lemmas.
    if word_list == "en" and not word.isascii():
        return word
    import simplemma

    return simplemma.lemmatize(word, lang=word_list).lower()


def is_listed_word(word: str, word_list: str | None) -> bool:
    if word_list is None or not word.strip():
        return False
    import simplemma

    return simplemma.is_known(word, lang=word_list)


def has_word_list(code: str) -> bool:
    try:
        is_listed_word("a", code)
    except ValueError:
        return False
    return True
