"""The languages. One that has no row here is put together from spaCy's and simplemma's data."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from srl_plugin.annotation.text import Script, script_of
from srl_plugin.errors import SrlError
from srl_plugin.language import english_forms, english_tokens, learned, lemmas
from srl_plugin.language.tokenizing import Splitter, jieba_words, spacy_splitter

_ENGLISH_SAMPLES = (
    "Ana sold her bike to a neighbour on Friday .",
    "Go !",
    "The council said that it would not reopen the bridge until engineers had tested it .",
    "After the storm , we walked home slowly and made tea .",
    "Why did you turn it down ?",
    "Prices , which rose sharply last year , are expected to fall if demand weakens .",
    "She is happy with the decision to move the office .",
    "He gave the dog a bone .",
    "They bought a house because the children needed more room .",
)
_CHINESE_SAMPLES = (
    "小王 昨天 买 了 两 本 书 。",
    "走 ！",
    "他 把 自行车 卖 给 了 邻居 。",
    "今年 的 产量 比 去年 增加 了 一 倍 ， 价格 却 没有 下降 。",
    "老师 说 ， 我们 明天 从 北京 出发 去 上海 参加 比赛 。",
    "公司 决定 在 南方 建立 一个 新 的 研究 中心 ， 并 希望 得到 政府 的 支持 。",
)


@dataclass(frozen=True)
class Language:
    """How text in one language is split into words, and how those are lemmatised."""

    code: str
    name: str
    # None if the script is mixed or not known, so that no text is taken to be in a wrong one.
    script: Script | None
    split: Splitter
    # The code of simplemma's word list. With None, a word is its own lemma.
    word_list: str | None
    # Whether a model that has a parser should split words with that parser's own segmenter.
    splits_with_parser: bool = False
    # Sentences, with spaces between the words, on which an export is compared with its archive.
    # The comparison works on any words, so English ones serve where a language has none.
    samples: tuple[str, ...] = _ENGLISH_SAMPLES
    # Gives every lemma that a word may be a form of, where the word list has only one.
    stems: Callable[[str], list[str]] | None = None
    # Whether a full stop is judged as in English. Otherwise, the tokeniser knows the abbreviations.
    has_english_stops: bool = False

    def __reduce__(self) -> tuple[object, ...]:
        """A language is told by its identity, so a pickle holds only its code."""
        return named, (self.code,)

    def lemmatize(self, word: str) -> str:
        """The word's lemma, in lower case."""
        return lemmas.lemmatize(word, self.word_list)

    def is_listed_word(self, word: str) -> bool:
        return lemmas.is_listed_word(word, self.word_list)

    def is_one_word(self, left: str, right: str) -> bool:
        """Whether the parts on each side of a hyphen at a line's end are one word without it."""
        if self.word_list == "en" and f"{left}-{right}".lower() in learned.table("compounds"):
            return False
        if self.is_listed_word(left + right):
            return True
        # The hyphen of "pre- and post-war" hangs.
        is_hanging = right in ("and", "or", "to")
        return not is_hanging and not (self.is_listed_word(left) and self.is_listed_word(right))

    def splitter(self, parser: str | None = None) -> Splitter:
        """The splitter for a model whose trees come from the spaCy pipeline `parser`, if any."""
        return spacy_splitter(parser) if parser and self.splits_with_parser else self.split


ENGLISH = Language(
    "en",
    "English",
    Script.LATIN,
    english_tokens.tokens_of,
    word_list="en",
    stems=english_forms.stems,
    has_english_stops=True,
)
CHINESE = Language(
    "zh",
    "Chinese",
    Script.HAN,
    jieba_words,
    # For the English words in Chinese text. Chinese words are their own lemmas.
    word_list="en",
    splits_with_parser=True,
    samples=_CHINESE_SAMPLES,
    has_english_stops=True,
)
JAPANESE = Language("ja", "Japanese", None, spacy_splitter("blank:ja"), word_list=None)
# What a model stores if it states no language and its text is in neither Latin nor Han script.
UNSTATED = Language("other", "an unstated language", Script.OTHER, ENGLISH.split, word_list="en")

LANGUAGES = {language.code: language for language in (ENGLISH, CHINESE, JAPANESE, UNSTATED)}
_BY_SCRIPT = {Script.LATIN: ENGLISH, Script.HAN: CHINESE, Script.OTHER: UNSTATED}


def named(code: str) -> Language:
    """The language with an ISO 639 code, such as "en" or "de"."""
    return LANGUAGES.get(code) or _from_libraries(code)


def by_script(text: str) -> Language | None:
    """The language that is assumed for a text when none is stated. None if it has no letters."""
    script = script_of(text)
    return None if script is None else _BY_SCRIPT[script]


@cache
def _from_libraries(code: str) -> Language:
    if not re.fullmatch("[a-z]{2,3}", code):
        raise SrlError(f'{code!r} is no language code; give one such as "en", "zh" or "de"')
    from spacy.util import get_lang_class

    word_list = code if lemmas.has_word_list(code) else None
    try:
        spacy_language = get_lang_class(code)
    except ImportError:
        # "xx" is spaCy's tokeniser for no language in particular.
        return Language(code, code, None, spacy_splitter("blank:xx"), word_list)
    return Language(
        code,
        name=spacy_language.__name__,
        script=script_of(" ".join(spacy_language.Defaults.stop_words)),
        split=spacy_splitter(f"blank:{code}"),
        word_list=word_list,
    )
