"""Which language a sentence is in, and whether that differs from a model's."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from srl_plugin.annotation.text import HAN, Script, script_counts
from srl_plugin.language import learned
from srl_plugin.language.table import CHINESE, ENGLISH, Language

_WORD = re.compile(r"[^\W\d_]+")
_ADDRESS = re.compile(r"[@/\\_=]|\w\.\w")
# As in "Rio de Janeiro" and "Ludwig van der Berg".
_PARTICLES = re.compile(r"(?<=[a-z]) (?:van|von|d[aeiou]s?|del)(?: de[nr]| la)? (?=[A-Z])")
_LINK = re.compile(r"(?:https?://|www\.|(?<![\w.])[\w.]{1,64}@)[!-~]+", re.ASCII)
# What a sentence only mentions: a gloss in brackets, a quotation or a title.
_MENTION = re.compile(
    r'[(（][^()（）]*[)）]|“[^“”]*”|"[^"]*"|《[^《》]*》|「[^「」]*」|\[[^\[\]]*\]|【[^【】]*】'
)
# As in "Bank of America".
_NAME = re.compile(r"\b[A-Z]\w*(?:(?: of| of the)? [A-Z]\w*)+", re.ASCII)
# As in "Fudan (复旦)".
_GLOSS = re.compile(rf"(?<=[A-Za-z.]) ?[(（][{HAN}· ]+[)）]")
_HAN_RUN = re.compile(f"[{HAN}]+")
_LATIN_WORD = re.compile("[A-Za-z\u00c0-\u024f]{2,}(?:['’][a-z]+)?|\\bI\\b")
# Particles, pronouns and the like, which Chinese names seldom have, and Chinese punctuation.
_CHINESE_GRAMMAR = re.compile(
    "[的了是在我你您他她它们們这這那不没沒把被很也就吗嗎呢吧请請说說个個将將已与與或及于於对對给給用，。！？：；]"
)
# How much each speaks for its language. A run of characters may be one name, so only a few count.
_GRAMMAR_WEIGHT, _WORD_WEIGHT, _CHARACTER_WEIGHT = 2.0, 0.5, 0.3
_COUNTED_CHARACTERS = 4
_CHINESE_PUNCTUATION = re.compile("[，。！？：；]")
# As in "运行 pip install numpy".
_CHINESE_COMMAND = re.compile(f"\\W*(?:先|再|然[后後]|直接)?([{HAN}]{{2}})(?![{HAN}])")
_LONGEST_NAME = 8
_HIRAGANA = re.compile("[\u3041-\u3096]")
_TENSES = ("VBD", "VBN", "VBP", "VBZ")
_FEWEST_WORDS = 3
# A sentence is certainly in another script if no more than this share of it is in the model's.
_EXPECTED_SCRIPT_SHARE = 0.2


class Mismatch(NamedTuple):
    """A reason to think that a model does not know a sentence's language."""

    reason: str
    # If false, the sentence may be a mixture.
    is_certain: bool


def mismatch_of(words: Sequence[str], language: Language, typed: str = "") -> Mismatch | None:
    """Why a sentence seems not to be in `language`, if it does.

    typed: the sentence before it was split, in which links and names are still whole.
    """
    text, script = " ".join(words), language.script
    if script is None:
        return None
    is_expected_script = (
        is_chinese(typed) if script is Script.HAN else script is Script.LATIN and text.isascii()
    )
    if not is_expected_script and (mismatch := _mismatch_of_script(text, script)):
        return mismatch
    if (language is ENGLISH and is_foreign(words)) or (language is CHINESE and _is_japanese(text)):
        reason = f"this text is not in {language.name}, which the model was trained on"
        return Mismatch(reason, is_certain=True)
    return None


def language_of(sentence: str) -> Language | None:
    """The language of a sentence, where its script tells that."""
    return CHINESE if is_chinese(sentence) else None


def is_chinese(sentence: str) -> bool:
    """Whether the words that carry a sentence are Chinese, whatever it names or quotes."""
    if sentence.isascii() or not _HAN_RUN.search(sentence):
        return False
    text = _NAME.sub("X", _GLOSS.sub("", _LINK.sub(" ", sentence)))
    unquoted = _MENTION.sub(" ", text)
    if _is_english_around_names(unquoted):
        return False
    if _is_chinese_command(unquoted):
        return True
    chinese, other = _evidence(unquoted)
    if max(chinese, other) <= _WORD_WEIGHT * 2:
        chinese, other = _evidence(text)
    return chinese > other


def _is_english_around_names(text: str) -> bool:
    """Whether an English verb comes before any Chinese, which is then only its object."""
    runs = _HAN_RUN.findall(text)
    if not runs or _CHINESE_PUNCTUATION.search(text):
        return False
    opening = text[: text.index(runs[0])]
    words = _LATIN_WORD.findall(opening) if opening.endswith(" ") else []
    # A title, as in "He watched 我不是药神.", has grammar of its own.
    if text.rstrip().endswith(".") and len(runs) == 1 and any(map(_is_tensed, words[1:])):
        return True
    return any(map(_can_be_verb, words)) and all(map(_can_be_name, runs))


def _is_chinese_command(text: str) -> bool:
    command = _CHINESE_COMMAND.match(text)
    words = _LATIN_WORD.findall(text)
    if not (command and words) or learned.is_function_word(words[0]):
        return False
    # A name may be spelled as a verb is, as in "联想 bought it".
    if any(_is_tensed(word) and ENGLISH.lemmatize(word) != word for word in words[:2]):
        return False
    return command[1] in _chinese_verbs()


def _can_be_verb(word: str) -> bool:
    forms = (word, word.removesuffix("e") + "ed")
    is_verb = any(learned.tag_of(form).startswith("VB") for form in forms)
    return is_verb and learned.is_common_word(word)


def _can_be_name(run: str) -> bool:
    if len(run) > _LONGEST_NAME or _CHINESE_GRAMMAR.search(run):
        return False
    return _chinese_verbs().isdisjoint(run[start : start + 2] for start in range(len(run)))


@cache
def _chinese_verbs() -> frozenset[str]:
    """Those of two characters in jieba's dictionary, which is quicker to search than to load."""
    package = find_spec("jieba")
    assert package and package.origin
    entries = Path(package.origin).with_name("dict.txt").read_text(encoding="utf-8")
    return frozenset(re.findall(r"\n(\S\S) \d+ vn?\b", entries))


def _evidence(text: str) -> tuple[float, float]:
    """How much of a text speaks for Chinese, and how much for any other language."""
    characters = sum(min(len(run), _COUNTED_CHARACTERS) for run in _HAN_RUN.findall(text))
    grammar = len(_CHINESE_GRAMMAR.findall(text)) if characters else 0
    chinese = _CHARACTER_WEIGHT * characters + _GRAMMAR_WEIGHT * grammar
    other = sum(map(_weight_of, _LATIN_WORD.findall(text)))
    other += _WORD_WEIGHT * script_counts(text)[Script.OTHER]
    if other and text.rstrip().endswith((".", "!", "?")):
        other += _WORD_WEIGHT * 2
    return chinese, other


def _weight_of(word: str) -> float:
    """Chinese borrows English names, nouns and bare verbs, but no function words or tenses."""
    if learned.is_function_word(word) and (word == "I" or not word.isupper()):
        return _GRAMMAR_WEIGHT
    if not word.islower():
        return 0.0
    return _GRAMMAR_WEIGHT if _is_tensed(word) else _WORD_WEIGHT


def _is_tensed(word: str) -> bool:
    if not word.islower():
        return False
    lemma = ENGLISH.lemmatize(word)
    is_inflected = lemma != word and learned.tag_of(lemma) not in ("NN", "JJ")
    return is_inflected or learned.tag_of(word) in _TENSES


def _is_japanese(text: str) -> bool:
    """Whether it has grammar in hiragana. Chinese only quotes Japanese names."""
    hiragana = len(_HIRAGANA.findall(text))
    return hiragana > 1 and 3 * hiragana > script_counts(text)[Script.HAN]


def _mismatch_of_script(text: str, script: Script) -> Mismatch | None:
    counts = script_counts(text)
    if script is not Script.HAN and not _is_japanese(text):
        if is_chinese(text):
            return Mismatch(
                f"this text is mostly in Chinese, and the model was trained on {script.value}; "
                'use the Chinese model, with --model zh or load("zh")',
                is_certain=True,
            )
        # Any Chinese in it is only named or quoted.
        counts[Script.HAN] = 0
    found = max(counts, key=counts.__getitem__)
    if counts[found] == counts[script]:
        return None
    reason = f"this text is mostly in {found.value}, and the model was trained on {script.value}"
    return Mismatch(
        reason, is_certain=counts[script] <= _EXPECTED_SCRIPT_SHARE * sum(counts.values())
    )


def is_foreign(words: Sequence[str]) -> bool:
    """Whether words in Latin script have far more of one other language than of English."""
    if 4 * sum(map(_is_english, words)) >= 3 * sum(map(str.isalpha, words)):
        return False
    text = " ".join(word for word in words if not _ADDRESS.search(word[:100]))
    words = _WORD.findall(text.lower() if text.isupper() else _PARTICLES.sub(" ", text))
    # A capital inside a sentence marks a name, or a German noun.
    small = {word.lower() for word in [*words[:1], *filter(str.islower, words)]}
    small = {word for word in small if len(word) > 1 or not word.isascii()}
    english = set(filter(_is_english, small))
    if len(words) < _FEWEST_WORDS or len(english) > 3 * len(small - english):
        return False
    for code, stop_words in _stop_words().items():
        theirs = small & stop_words
        against = sum(2 if learned.is_function_word(word) else 1 for word in english - theirs)
        needed = max(2 + against, len(words) / 4)
        if not theirs or (theirs <= english and len(theirs) == 1) or len(words) < needed:
            continue
        evidence = len(theirs - english) + len(theirs & english) / 2
        evidence += sum(map(_strangeness, small - theirs - english))
        if code == "de" and theirs - english:
            evidence += sum(_strangeness(word) for word in words[1:] if word.istitle()) / 2
        if evidence >= needed:
            return True
    return False


@lru_cache(maxsize=20_000)
def _is_english(word: str) -> bool:
    """Whether a word speaks for English, which has "de" and "la" only in names and borrowings."""
    if not learned.is_common_word(word):
        return False
    return len(word) > 3 or (
        learned.tag_of(word) not in ("?", "FW", "NNP") and word.lower() != "de"
    )


def _strangeness(word: str) -> float:
    if len(word) < 3 or learned.capital_grade(word) is not None:
        return 0.0
    return 0.5 if ENGLISH.is_listed_word(word) else 1.0


@cache
def _stop_words() -> dict[str, frozenset[str]]:
    lists = learned.table("foreign_words")
    return {code: frozenset(words.split()) for code, words in lists.items()}
