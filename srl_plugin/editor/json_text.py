"""Changing a JSON text in place, so that whatever is not changed keeps its spelling."""

import json
import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from srl_plugin.storage import records

_DECODER = json.JSONDecoder()
_BETWEEN = re.compile(r"[\s,:]*")


class Member(NamedTuple):
    """A pair of an object, or an item of an array, with its place in the text."""

    key: str | None
    value: Any
    start: int
    value_start: int
    end: int


def members(text: str, opening: int = 0) -> list[Member]:
    """Those of the object or array whose bracket is at `opening`. The text must be valid."""
    found = []
    position = _next_token(text, opening + 1)
    while text[position] not in "]}":
        key, start = None, position
        if text[opening] == "{":
            key, position = _DECODER.raw_decode(text, position)
            position = _next_token(text, position)
        value, end = _DECODER.raw_decode(text, position)
        found.append(Member(key, value, start, position, end))
        position = _next_token(text, end)
    return found


def _next_token(text: str, position: int) -> int:
    between = _BETWEEN.match(text, position)
    assert between
    return between.end()


class Patcher(NamedTuple):
    """Makes in a text the change from `before` to `after`, two fuller forms of its value.

    optional: keys that are kept up to date where the text has them, and are never added.
    required: keys that an object gets once anything in it changes.
    """

    optional: Collection[str] = ()
    required: Collection[str] = ()

    def patched(self, text: str, before: Any, after: Any) -> str:
        if before == after:
            return text
        if text[0] == "{" and isinstance(before, dict) and isinstance(after, dict):
            return self._object(text, before, after)
        if text[0] == "[" and _are_objects(before) and _are_objects(after):
            return self._array(text, before, after)
        return records.dump(after)

    def _object(self, text: str, before: records.Record, after: records.Record) -> str:
        present = members(text)
        parts = []
        for key, value, start, value_start, end in present:
            assert key is not None
            if key in after:
                # A key that is null, or that reading dropped, is as good as absent.
                old = None if value is None and key in self.required else before.get(key)
                new = self.patched(text[value_start:end], old, after[key])
                parts.append(text[start:value_start] + new)
            elif key not in before:
                parts.append(text[start:end])
        keys = {member.key for member in present}
        parts += [
            f"{records.dump(key)}: {records.dump(value)}"
            for key, value in after.items()
            if key not in keys and key not in self.optional
            if key in self.required or value != before.get(key)
        ]
        return _joined(text, present, parts)

    def _array(self, text: str, before: list[records.Record], after: list[records.Record]) -> str:
        present = members(text)
        member_of = _partners(before, [member.value for member in present])
        earlier_of = _partners(after, before)
        parts = []
        for number, item in enumerate(after):
            if (earlier := earlier_of.get(number)) is None:
                parts.append(records.dump(item))
            else:
                member = present[member_of[earlier]]
                parts.append(self.patched(text[member.start : member.end], before[earlier], item))
        return _joined(text, present, parts)


def _are_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _partners(left: Sequence[records.Record], right: Sequence[records.Record]) -> dict[int, int]:
    """Pairs the objects of two lists by position in each, the most alike first."""
    ranked = sorted(
        (-sum(other.get(key) == value for key, value in item.items()), abs(i - j), i, j)
        for i, item in enumerate(left)
        for j, other in enumerate(right)
    )
    partners: dict[int, int] = {}
    for _, _, i, j in ranked:
        if i not in partners and j not in partners.values():
            partners[i] = j
    return partners


def _joined(text: str, present: Sequence[Member], parts: Sequence[str]) -> str:
    """`parts` in the brackets of `text`, with its own white space between them."""
    if not present:
        return text[0] + ", ".join(parts) + text[-1]
    commas = [text[a.end : b.start] for a, b in zip(present, present[1:], strict=False)]
    commas += [commas[-1] if commas else ", "] * len(parts)
    inside = "".join(comma + part for comma, part in zip(["", *commas], parts, strict=False))
    return text[: present[0].start] + inside + text[present[-1].end :]
