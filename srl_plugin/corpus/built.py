"""A corpus that has been joined from its sources, and is ready to write."""

import hashlib
from dataclasses import dataclass, field

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class SplitFile:
    name: str
    content: bytes
    # What the user is told of it, such as the number of sentences.
    summary: str


@dataclass(frozen=True)
class Built:
    splits: list[SplitFile]
    # Licences and credits, by the name of the file to write.
    notices: dict[str, bytes]
    # The files of a lexicon that goes with the corpus, by their paths.
    lexicon: dict[str, bytes] = field(default_factory=dict)

    def contents(self) -> dict[str, bytes]:
        return {split.name: split.content for split in self.splits} | self.notices | self.lexicon

    def digest(self) -> str:
        """The SHA-256 of the splits, one after another."""
        return hashlib.sha256(b"".join(split.content for split in self.splits)).hexdigest()
