"""Running text of any length -> its sentences, with only a few of them in memory."""

from collections.abc import Iterable, Iterator
from itertools import chain

from srl_plugin.errors import SrlError
from srl_plugin.labelling import requests
from srl_plugin.labelling.labeler import Query
from srl_plugin.labelling.requests import MAX_CHARACTERS, MAX_WORDS
from srl_plugin.language.tokenizing import Splitter

# A paragraph is split once this many more of its characters have come.
_STRIDE = 20_000
# How much of an endless sentence is kept, to see where it ends.
_TAIL = 100
_STOPPED_LINES = tuple(stop + "\n" for stop in ".!?。！？")


def queries_of(parts: Iterable[str], split: Splitter, name: str) -> Iterator[Query]:
    """`parts` are the text's lines with their line breaks; a long one may come in pieces."""
    text, origin, line, due = "", 0, 1, _STRIDE
    # The line and character where a sentence began that is already over the limit.
    endless: tuple[int, int] | None = None
    for part in chain(parts, [None]):
        is_end = part is None or (part.isspace() and part[-1] == "\n" and text[-1:] in "\n")
        text += part or ""
        is_end = is_end or _has_ended(text, split)
        if not is_end and len(text) < due:
            continue
        found = requests.from_text(text, split, origin)
        # What comes next could still change where the last two sentences end.
        ready = found if is_end else found[:-2]
        held = found[len(ready) :]
        if held and _is_too_long(held[-1]):
            ready, held = found[:-1], found[-1:]
        position = 0
        for request in ready:
            start = (request.sentence.char_start or 0) - origin
            line, position = line + text.count("\n", position, start), start
            if endless or _is_too_long(request):
                opening = endless or (line, origin + start)
                yield _refusal(name, *opening, origin + start + len(request.sentence.text))
                endless = None
            else:
                yield Query([request], {}, False, f"{name}:{line}")
        keep = (held[0].sentence.char_start or 0) - origin if held else len(text)
        if held and _is_too_long(held[-1]):
            endless = endless or (line + text.count("\n", position, keep), origin + keep)
            keep += held[0].sentence.offsets[-1][0]
            keep = max(keep, len(text.rstrip()) - _TAIL)
        line += text.count("\n", position, keep)
        text, origin = text[keep:], origin + keep
        due = len(text) + _STRIDE


def _has_ended(text: str, split: Splitter) -> bool:
    """Whether the last line ends a sentence, whatever the next one starts with."""
    return text.endswith(_STOPPED_LINES) and all(
        requests.from_text(text[-30:] + probe, split)[-1].sentence.text == probe for probe in "a1"
    )


def _is_too_long(request: requests.Request) -> bool:
    return len(request.sentence.words) > MAX_WORDS or len(request.sentence.text) > MAX_CHARACTERS


def _refusal(name: str, line: int, start: int, end: int) -> Query:
    error = SrlError(
        f"the sentence is over the limit of {MAX_WORDS:,} words or {MAX_CHARACTERS:,} characters: "
        "split it, or give --from lines if each line is a sentence"
    )
    return Query([error], {"char_start": start, "char_end": end}, False, f"{name}:{line}")
