"""Words -> word pieces -> overlapping windows."""

import json
import math
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]

# Added to the ids of a word that starts with a capital, for a model that marks those.
CAPITAL = 1 << 24
# A word such as a URL is shown to the encoder by its first and last pieces, this many of each.
_EDGE_PIECES = 6
# A space, to SentencePiece and to a byte-level tokenizer. Most Chinese words have no piece that
# includes the space before them, so their first piece would say nothing of them.
_BLANK_PIECES = ("▁", "Ġ")
# Corpora are mostly typed in ASCII, and word processors swap these in.
_PLAIN = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "‐": "-", "‑": "-", "—": "--", "…": "..."}
)


class Pieces(NamedTuple):
    ids: Sequence[int]
    # How many of them each word has. Every word has at least one.
    sizes: Sequence[int]


class Windows(NamedTuple):
    # Shapes: (num_windows, longest)
    ids: Indices
    mask: Indices
    # Shapes: (total_words,). Where each word's first and last piece is in the flattened `ids`.
    first: Indices
    last: Indices


class WordPieces:
    def __init__(
        self,
        description: dict[str, Any],
        window: int,
        drops_blank_pieces: bool = False,
        marks_capitals: bool = False,
    ) -> None:
        """`description` is the content of a tokenizer.json. The rest is as in `Blueprint`."""
        from tokenizers import Tokenizer

        added = description["added_tokens"]
        # A user's "[SEP]" or "<pad>" is text like any other.
        plain = {**description, "added_tokens": [token for token in added if not token["special"]]}
        # tokenizers before 0.20 reads a merge only as one string.
        if merges := description["model"].get("merges"):
            joined = [merge if isinstance(merge, str) else " ".join(merge) for merge in merges]
            plain["model"] = {**description["model"], "merges": joined}
        self._tokenizer = Tokenizer.from_str(json.dumps(plain))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        sample = self._tokenizer.encode("a")
        ordinary = [
            place for place, special in enumerate(sample.special_tokens_mask) if not special
        ]
        self._opening, self._closing = sample.ids[: ordinary[0]], sample.ids[ordinary[-1] + 1 :]
        self._room = window - len(self._opening) - len(self._closing)
        unknown = (token["id"] for token in added if "unk" in token["content"].lower())
        self.unknown = next(unknown, sample.ids[ordinary[0]])
        blank_ids = map(self._tokenizer.token_to_id, _BLANK_PIECES if drops_blank_pieces else ())
        self._blank_ids = set(blank_ids) - {None}
        self._marks_capitals = marks_capitals
        self.of_word = lru_cache(maxsize=50_000)(self._of_word)

    def _of_word(self, word: str) -> tuple[int, ...]:
        plain = unicodedata.normalize("NFC", word).translate(_PLAIN)
        # The space tells a byte-level tokenizer that a word starts here.
        ids = self._tokenizer.encode(" " + plain, add_special_tokens=False).ids
        if len(ids) > 1 and ids[0] in self._blank_ids:
            ids = ids[1:]
        if len(ids) > 2 * _EDGE_PIECES:
            ids = ids[:_EDGE_PIECES] + ids[-_EDGE_PIECES:]
        if self._marks_capitals and word[:1].isupper():
            ids = [piece + CAPITAL for piece in ids]
        return tuple(ids) or (self.unknown,)

    def split(self, words: Sequence[str]) -> Pieces:
        by_word = [self.of_word(word) if len(word) < 40 else self._of_word(word) for word in words]
        return Pieces([piece for pieces in by_word for piece in pieces], list(map(len, by_word)))

    def window_length(self, pieces: Pieces, step: int = 1) -> int:
        """All the windows of one sentence are equally long. This rounds up to `step`."""
        length = len(self._opening) + min(len(pieces.ids), self._room) + len(self._closing)
        return math.ceil(length / step) * step

    def windows(self, sentences: Sequence[Pieces], step: int = 1) -> Windows:
        """Windows overlap by half or more. A piece is read where it is nearest the middle."""
        room, longest = self._room, max(self.window_length(pieces, step) for pieces in sentences)
        rows: list[list[int]] = []
        first: list[int] = []
        last: list[int] = []
        for ids, sizes in sentences:
            origin = len(rows) * longest + len(self._opening)
            places: Sequence[int] = range(origin, origin + len(ids))
            starts = [*range(0, len(ids) - room, room // 2), max(len(ids) - room, 0)]
            if len(starts) > 1:
                within = np.arange(len(ids))[:, None] - starts
                best = np.abs(within - (room - 1) / 2).argmin(axis=1)
                places = (origin + best * longest + within[np.arange(len(ids)), best]).tolist()
            rows += [[*self._opening, *ids[at : at + room], *self._closing] for at in starts]
            ends = list(accumulate(sizes))
            first += [places[end - size] for end, size in zip(ends, sizes, strict=True)]
            last += [places[end - 1] for end in ends]
        mask = np.arange(longest) < np.array([len(row) for row in rows])[:, None]
        padded = np.zeros(mask.shape, np.int64)
        padded[mask] = [piece for row in rows for piece in row]
        return Windows(
            padded, mask.astype(np.int64), np.array(first, np.int64), np.array(last, np.int64)
        )
