"""Changed copies of labelled sentences: with other names, or after a dateline or an article number.

A name that is made of ordinary words, such as 饿了么, is a word of its own in the copy. So a model
learns to keep it whole from where it stands.
"""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from recipes.chinese.script import folded_text
from recipes.chinese.stand_off import Cores
from srl_plugin import Sentence
from srl_plugin.annotation import regrouping
from srl_plugin.annotation.alignment import Alignment
from srl_plugin.annotation.sentence import Span
from srl_plugin.annotation.text import han_characters
from srl_plugin.joint.event_fields import located_source
from srl_plugin.storage import files

WRITTEN_NAMES = Path(__file__).with_name("labels") / "names"
# The files of a folder of names that each kind is drawn from, with how often.
_LISTS = {
    "firm": {"brands": 4, "company-listed": 3, "company-short-and-brands": 3},
    "given": {"given": 3, "person-given": 1},
    "person": {"person-notable": 4, "person-transliterated": 3, "person-japanese": 1},
}
_COMMON_SURNAMES = 150
# With a title, this is the longest word that a model reads whole.
_LONGEST_NAME = 10
# An argument that is only one of these can be replaced by a name of that kind.
_STAND_INS = {
    **dict.fromkeys(("他", "她", "我", "老师", "妈妈", "爸爸", "朋友", "记者"), "person"),
    **dict.fromkeys(("公司", "该公司", "企业", "他们", "我们", "学校", "银行"), "firm"),
}
_DESCRIPTIONS = {
    "person": "经理 主任 校长 县长 队长 店主 司机 居民 律师 导演 工程师 董事长 发言人 负责人",
    "firm": "电商平台 上市公司 科技企业 国产品牌 连锁店 运营商 供应商 开发商",
}
_TITLES = ("先生", "女士", "老师", "博士", "院士", "医生", "同学", "主任")
_NUMERALS = "一二三四五六七八九"
_PAPERS = ("本报", "新华社", "中新网", "晚报", "财经网", "证券时报", "都市报", "商报")
# The ids of the sentences that can have a heading start so.
_HEADED = ("law/", "news/", "finance/")
_CITIES = ("北京", "上海", "广州", "成都", "香港", "华盛顿", "伦敦", "东京")


class Names:
    """Draws names from the lists in some folders. None that is in `held_out` text is drawn."""

    def __init__(self, folders: Iterable[Path], held_out: str, rng: random.Random) -> None:
        self._held_out, self.rng = folded_text(held_out), rng
        paths = (path for folder in folders for path in folder.glob("*.txt"))
        self._lists = {path.stem: files.whole_text(str(path)).split() for path in paths}

    def _drawn(self, kind: str) -> str:
        shares = {name: share for name, share in _LISTS[kind].items() if name in self._lists}
        [list_name] = self.rng.choices(list(shares), list(shares.values()))
        return self.rng.choice(self._lists[list_name])

    def of_kind(self, kind: str) -> str:
        while True:
            is_listed = not self._lists.keys().isdisjoint(_LISTS[kind])
            if kind == "person" and (not is_listed or self.rng.random() < 0.7):
                surname = self.rng.choice(self._lists["person-surnames"][:_COMMON_SURNAMES])
                name = surname + self._drawn("given")
            else:
                name = self._drawn(kind)
            name = folded_text(name)
            is_plain = len(name) <= _LONGEST_NAME and name.isalnum() and han_characters(name)
            if is_plain and name not in self._held_out:
                return name

    def phrase(self, kind: str, is_bare: bool) -> list[str]:
        """A name, which may have a description before it, or a title."""
        name, chance = self.of_kind(kind), self.rng.random()
        if is_bare or chance < 0.75:
            return [name]
        if chance < 0.82 and kind == "person":
            return [name + self.rng.choice(_TITLES)]
        return [self.rng.choice(_DESCRIPTIONS[kind].split()), name]


def name_slots(sentence: Sentence, cores: Cores) -> dict[Span, str]:
    """The spans that another name can take the place of, each with its kind."""
    slots = {}
    for predicate in sentence.predicates:
        for argument in predicate.arguments:
            text = "".join(sentence.words[argument.start : argument.end])
            if text in _STAND_INS and argument.role in ("ARG0", "ARG1"):
                slots[argument.start, argument.end] = _STAND_INS[text]
    for found in cores.values():
        slots |= {core.span: core.kind for core in found if core.kind in _DESCRIPTIONS}
    edges = regrouping.span_edges(sentence).union(*slots)
    in_predicates = {index for verb in sentence.predicates for index in verb.word_indices}
    return {
        (start, end): kind
        for (start, end), kind in slots.items()
        if edges.isdisjoint(range(start + 1, end)) and in_predicates.isdisjoint(range(start, end))
    }


def in_words(
    sentence: Sentence, found_words: Alignment, slots: Mapping[Span, str]
) -> tuple[Sentence, dict[int, str]]:
    """A sentence of characters in a model's words, of which each slot is one; and their kinds."""
    edges = set(found_words.starts)
    for argument in (span for predicate in sentence.predicates for span in predicate.arguments):
        edges.update(*argument.entities or ())
    for start, end in slots:
        edges = edges.difference(range(start, end)) | {start, end}
    kept = regrouping.agreeing_edges(sentence, edges)
    kinds = {kept.index(start): kind for (start, _), kind in slots.items()}
    return regrouping.joined(sentence, kept), kinds


def with_other_names(sentence: Sentence, kinds: Mapping[int, str], names: Names) -> Sentence:
    """`kinds` has the words to replace. One that comes twice gets the same name."""
    arguments = {(span.start, span.end) for verb in sentence.predicates for span in verb.arguments}
    phrases: dict[str, list[str]] = {}
    parts = [[word] for word in sentence.words]
    for index, kind in kinds.items():
        is_bare = (index, index + 1) not in arguments
        parts[index] = phrases.setdefault(sentence.words[index], names.phrase(kind, is_bare))
    changed = _respelled(sentence, parts)
    ends = {sum(map(len, parts[: index + 1])): len(parts[index]) for index in kinds}
    predicates = []
    for predicate in changed.predicates:
        spans = tuple(
            replace(span, entities=((span.end - 1, span.end),))
            if ends.get(span.end) == span.end - span.start
            else span
            for span in predicate.arguments
        )
        predicates.append(predicate.changed(arguments=spans))
    return changed.with_predicates(predicates)


def _respelled(sentence: Sentence, parts: Sequence[Sequence[str]], before: int = 0) -> Sentence:
    """Each word is replaced by its parts. The first `before` parts belong to no word."""
    edges = [before]
    for number, part in enumerate(parts):
        edges.append(edges[-1] + len(part) - (0 if number else before))
    alignment, words = Alignment.of_edges(edges), tuple(word for part in parts for word in part)
    predicates = []
    for predicate in sentence.predicates:
        moved = alignment.to_source(predicate)
        if span := located_source(sentence, predicate):
            moved = moved.changed(source="".join(words[slice(*alignment.source_span(*span))]))
        predicates.append(moved)
    return Sentence(words, tuple(predicates), text="".join(words))


def with_heading(sentence: Sentence, names: Names) -> Sentence:
    """After an article's number if it is from a law, and else after a dateline."""
    rng = names.rng
    if str(sentence.id).startswith("law/"):
        tens = rng.choice(["", "十", *(f"{numeral}十" for numeral in _NUMERALS[1:])])
        heading = ["第", tens + rng.choice(["", *_NUMERALS]) or "一", "条"]
    else:
        date = [str(rng.randint(1, 12)), "月", str(rng.randint(1, 28)), "日"]
        place = rng.choice([[], date, [rng.choice(_CITIES), *date]])
        reporter = rng.choice([[], ["（", "记者", names.of_kind("person"), "）"]])
        heading = [rng.choice(_PAPERS), *place, rng.choice("讯电"), *reporter]
    parts = [[*heading, sentence.words[0]], *([word] for word in sentence.words[1:])]
    return _respelled(sentence, parts, before=len(heading))


def drawn(
    templates: Sequence[tuple[Sentence, Mapping[int, str]]], names: Names, count: int
) -> Iterator[Sentence]:
    """Up to `count` copies of what `in_words` gave. A tenth of them get a heading."""
    rng, num_headed = names.rng, count // 10
    if with_slots := [(sentence, kinds) for sentence, kinds in templates if kinds]:
        for sentence, kinds in rng.choices(with_slots, k=count - num_headed):
            yield with_other_names(sentence, kinds, names)
    if headed := [sentence for sentence, _ in templates if str(sentence.id).startswith(_HEADED)]:
        for sentence in rng.choices(headed, k=num_headed):
            yield with_heading(sentence, names)
