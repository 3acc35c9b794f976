"""A stem and its items: "The Tenant shall not (a) sublet the flat; or (b) keep animals".

A model reads the stem with one item at a time, so that each item has the stem's subject, modal and
negation.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from srl_plugin.annotation.sentence import Span
from srl_plugin.documents import layout
from srl_plugin.language import learned

_MODAL = r"(?:shall|must|will|may|should|can|cannot|could|would|might|won['’]t|can['’]t)"
_CHINESE_MODAL = (
    "(?:不[得可能准要]|禁止|[严嚴]禁|[应應][当當该該]?|[须須]|可以|有[权權]|需要?|同意|承[诺諾])"
)
# A stem that cannot stand without its items.
_OPEN = re.compile(
    rf"(?:\b(?:{_MODAL}|(?i:not|never|must|shall)|to|is|are|be|by|for|from|of)|(?i:n['’]t))"
    r"(?: (?:also|always|either|ever|both|only|then|further|each|\w+ly))?\W*\Z"
    rf"|{_CHINESE_MODAL}\W*\Z"
)
# The same, with a phrase after the modal: "shall not, without consent:".
_INTERRUPTED = re.compile(
    rf"\b(?:{_MODAL}|not|to)(?: ?,| (?:at|during|in|on|under|upon|with|within|without)\b)"
    r"[^,;:]{1,200}(?:,\s*)?[:—–-]*\Z"
)
# These words stand in for the items, which are read in their place.
_STAND_IN = re.compile(
    r"\bdo\s+(?:\w+\s+of\s+)?the\s+following(?:\s+\w+)?\W*\Z|(?:有|从事|從事|实施)[下以][列下]\w{1,6}\W*\Z"
)
_WHOLE_CLAUSE = re.compile(
    rf"(?:i|we|you|he|she|it|they|there)\b|(?:\S+\s+){{1,6}}?(?:{_MODAL}|is|are|was|were|has)\b",
    re.IGNORECASE,
)
_LEADS_ON = re.compile(r"(?:[:：—–]|--?)\Z")
_JOINER = r"(?:and/or|and|or|nor|but|以及|或者|或|并且|并|和|及)"
# What parts an item from the next.
_SEPARATOR = re.compile(rf"(?:[,;.，；。]\s*(?:{_JOINER},?)?|\s{_JOINER})\Z")
_AFTER_ITEM = re.compile(rf"[,;.，；。]?\s*(?:{_JOINER},?)?")
_GOES_ON = re.compile(rf"(?:[,;，；]\s*{_JOINER}?|\s{_JOINER})\Z")
_LAST_BUT_ONE = re.compile(rf"(?:[;；]\s*{_JOINER}?|\s{_JOINER})\Z")
_SEMICOLON = re.compile(rf"[;；]\s*{_JOINER}?\Z")
_REFERENCE = re.compile(
    r"\b(?:(?:sub-?)?(?:clause|section|paragraph)|article|item|part|point|rule|step|figure|table)s?"
    r"(?: [\d.]+)?\Z|[第见見]\Z",
    re.IGNORECASE,
)
_MARKER = re.compile(rf"(?<![^\s:;,：；，。或和及得当须]){layout.MARKER.pattern}")
# Most sentences have none of these, and need no slow search.
_SIGN_OF_MARKER = re.compile("[):;\n）：；①-⑳]")
_FIRST_WORD = re.compile(r"[^\W\d_]+")
_CHINESE_DIGITS = "一二三四五六七八九"
_ROMAN_VALUES = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
# How much of a stem's or an item's end says how it goes on.
_END = 300
_DEEPEST = 4

# The characters of a stem and of one item. In a list within a list, each level has a stem.
Clause = tuple[Span, ...]


class _Marker(NamedTuple):
    start: int
    end: int
    # "(b)" has the style "(x)". It is number 2 of the letters, and "(c)" is also 100 in Roman.
    style: str
    numbers: frozenset[tuple[str, int]]
    begins_line: bool
    indent: int

    def is_under(self, other: "_Marker") -> bool:
        """Whether it is indented further. One column may be a slip."""
        return other.begins_line and self.indent > other.indent + 1

    def follows(self, other: "_Marker") -> bool:
        if self.style != other.style:
            return False
        # Bullets have no numbers, and Markdown lets every item be "1.".
        is_repeated = self.numbers == other.numbers and self.numbers <= {("digits", 1)}
        return is_repeated or any((kind, n - 1) in other.numbers for kind, n in self.numbers)

    @property
    def can_be_first(self) -> bool:
        return self.begins_line or any(number == 1 for _, number in self.numbers)


def clauses(text: str, start: int = 0) -> list[Clause]:
    """Those of the sentence `text[start:]`. One with no list is its own only clause."""
    markers = [marker for marker in _markers(text, start) if marker.start > start]
    return _clauses(text, (start, len(text)), markers, depth=0)


def stem_of(text: str) -> str | None:
    """The part of a sentence that later items could go on from, if there is one."""
    start = layout.marker_end(text) or 0
    first = next((marker for marker in _markers(text, start) if marker.can_be_first), None)
    stem = text[start : first.start if first else None].strip()
    is_stem = stem and (_LEADS_ON.search(stem[-2:]) or _is_open(stem))
    return stem if is_stem else None


def takes(stem: str, last: str, following: str) -> bool:
    """Whether a line is an item of a stem. `last` is the line before it."""
    start = layout.marker_end(following)
    if start is None:
        return False
    item = following[start:].lstrip()
    if _GOES_ON.search(last[-_END:]):
        return not _is_whole_sentence(item, stem)
    if _LEADS_ON.search(last[-2:]) or _is_open(last):
        return _is_item(item, stem)
    # Nothing says that more is to come, so the marker must be of the same series.
    styles = [marker.style for marker in _markers(last, 0)][-1:]
    is_same_series = styles == [marker.style for marker in _markers(following, 0)][:1]
    return is_same_series and _is_item(item, stem)


def is_outdented(line: str, item: str) -> bool:
    """Whether a line's marker stands to the left of an item's. Both come with their indents."""

    def edges(text: str) -> Span:
        start = len(text) - len(text.lstrip())
        return start, layout.marker_end(text, start) or start

    # Numbers may be aligned by either edge, and one column may be a slip.
    return all(left + 1 < right for left, right in zip(edges(line), edges(item), strict=True))


def separator_end(between: str) -> int:
    """Where an item ends and the next one's marker begins, in the text between their words."""
    separator = _AFTER_ITEM.match(between)
    return max(separator.end() if separator else 0, between.rfind("\n"))


def is_complete(before_last: str, last: str) -> bool:
    """Whether a list has clearly ended, given its last two items."""
    return last.endswith((".", "。")) and bool(_LAST_BUT_ONE.search(before_last[-_END:]))


def _is_open(stem: str) -> bool:
    if stem.endswith((".", "!", "?", "。", '"', "”")):
        return False
    end = _STAND_IN.sub("", " ".join(stem[-_END:].split()))
    return bool(_OPEN.search(end.lower() if end.isupper() else end) or _INTERRUPTED.search(end))


def _begins_with_verb(item: str) -> bool:
    word = _FIRST_WORD.match(item)
    return word is not None and learned.tag_of(word[0]).startswith(("VB", "MD", "RB"))


def _is_whole_sentence(item: str, stem: str) -> bool:
    word = _FIRST_WORD.match(item)
    if word is None or _begins_with_verb(item):
        return False
    has_subject = learned.tag_of(word[0]) in ("DT", "EX", "PRP", "PRP$", "NNP", "NNS")
    if _is_open(stem) and not has_subject:
        return False
    is_punctuated = item[0].isupper() and item.endswith((".", "!", "?"))
    return is_punctuated or bool(_WHOLE_CLAUSE.match(item))


def _is_item(item: str, stem: str) -> bool:
    if _is_whole_sentence(item, stem):
        return False
    begins_with_modal = re.match(rf"{_MODAL}\b|{_CHINESE_MODAL}", item)
    return bool(_is_open(stem) or begins_with_modal or _SEMICOLON.search(item[-_END:]))


def _clauses(text: str, extent: Span, markers: list[_Marker], depth: int) -> list[Clause]:
    """`markers` are those within `extent`."""
    start, end = extent
    series = _series(text, start, markers) if depth < _DEEPEST else []
    if not series:
        return [(extent,)]
    stem = _trimmed_stem(text, start, markers[series[0]].start)
    found: list[Clause] = []
    if stand_in := _STAND_IN.search(text, *stem):
        found, stem = [(stem,)], (start, stand_in.start())
    for current, following in zip(series, [*series[1:], len(markers)], strict=True):
        item_start, item_end = markers[current].end, end
        if following < len(markers):
            item = text[item_start : markers[following].start].rstrip()
            separator = _SEPARATOR.search(item, max(len(item) - _END, 0))
            item_end = item_start + (separator.start() if separator else len(item))
        inner = [marker for marker in markers[current + 1 : following] if marker.end < item_end]
        for ranges in _clauses(text, (item_start, item_end), inner, depth + 1):
            found.append((stem, *ranges))
    return found


def _series(text: str, start: int, markers: list[_Marker]) -> list[int]:
    """Which of the markers are those of the outermost list. None, if there is no list."""
    first = next((at for at, marker in enumerate(markers) if marker.can_be_first), None)
    if first is None:
        return []
    series = [first]
    for at in range(first + 1, len(markers)):
        marker, last = markers[at], markers[series[-1]]
        before = text[max(last.end, marker.start - _END) : marker.start].strip()
        is_parted = marker.begins_line or _SEPARATOR.search(before)
        # An item may have been struck out, and "(i)" after "(h) ...:" begins an inner list.
        skips = marker.style == last.style and _is_later(marker, last) and at == series[-1] + 1
        is_inner = _LEADS_ON.search(before) or re.fullmatch(rf"[,;]?\s*{_JOINER}?", before)
        if marker.is_under(last) and (at > series[-1] + 1 or _is_open(before)):
            continue
        if not is_inner and (marker.follows(last) or (is_parted and skips)):
            series.append(at)
    stem = text[start : markers[first].start].strip()
    if len(series) == 1 and not (markers[first].begins_line or _LEADS_ON.search(stem[-2:])):
        return []
    item_end = markers[series[1]].start if len(series) > 1 else None
    item = text[markers[first].end : item_end].strip()
    is_list = markers[first].begins_line or _is_item(item, stem) or _LEADS_ON.search(stem[-2:])
    return series if is_list else []


def _is_later(marker: _Marker, last: _Marker) -> bool:
    earlier = dict(last.numbers)
    return any(0 < number - earlier.get(kind, number) <= 3 for kind, number in marker.numbers)


def _trimmed_stem(text: str, start: int, end: int) -> Span:
    """Without the colon of "shall:", which would part the modal from its verb."""
    stem = text[start:end].rstrip()
    # In "shall not, without consent:", the colon does the work of a second comma.
    is_for_comma = _INTERRUPTED.search(stem, max(len(stem) - _END, 0)) and "," in stem[-_END:]
    keeps_colon = is_for_comma and not _OPEN.search(stem[-_END:]) and not stem.endswith(",:")
    return start, start + len(stem if keeps_colon else stem.rstrip(":：—–- "))


def _markers(text: str, start: int) -> Iterator[_Marker]:
    if not _SIGN_OF_MARKER.search(text, start) and layout.marker_end(text, start) is None:
        return
    for match in _MARKER.finditer(text, start):
        raw_before = text[max(match.start() - 40, 0) : match.start()]
        before = raw_before.rstrip()
        begins_line = not before or "\n" in raw_before[len(before) :]
        is_bracketed = match[0].endswith((")", "）")) or "①" <= match[0] <= "⑳"
        is_parted = before.endswith((":", ";", "：", "；", "; and", "; or"))
        if begins_line or is_parted or (is_bracketed and not _REFERENCE.search(before)):
            label = re.search(r"(\w+)\W*\Z", match[0].removesuffix(" [x]"))
            style = re.sub(r"\w+(?=\W*\Z)", "x", match[0].replace(" ", ""))
            numbers = frozenset(_numbers(label[1]) if label else ())
            indent = len(raw_before[len(before) :].rpartition("\n")[2]) if begins_line else 0
            yield _Marker(match.start(), match.end(), style, numbers, begins_line, indent)


def _numbers(label: str) -> Iterator[tuple[str, int]]:
    """Each way of counting that has a label, and the label's number in it."""
    if label.isdecimal():
        yield "digits", int(label)
    elif "①" <= label <= "⑳":
        yield "circles", ord(label) - ord("①") + 1
    elif not label.isascii():
        yield "Chinese", _chinese_number(label)
    else:
        case = "capital" if label.isupper() else "small"
        places = [ord(letter) - ord("a") + 1 for letter in label.lower()]
        if len(set(places)) == 1:
            yield f"{case} repeated letters", 26 * (len(places) - 1) + places[0]
        if len(places) <= 2:
            yield f"{case} letters", 26 * sum(places[:-1]) + places[-1]
        if set(label.lower()) <= _ROMAN_VALUES.keys():
            yield f"{case} Roman", _roman_number(label.lower())


def _roman_number(numeral: str) -> int:
    values = [_ROMAN_VALUES[letter] for letter in numeral]
    pairs = zip(values, [*values[1:], 0], strict=True)
    return sum(-value if value < following else value for value, following in pairs)


def _chinese_number(numeral: str) -> int:
    total = digit = 0
    for character in numeral:
        if character in "十百":
            total += max(digit, 1) * (10 if character == "十" else 100)
            digit = 0
        else:
            digit = _CHINESE_DIGITS.find(character) + 1
    return total + digit
