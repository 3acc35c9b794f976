"""What it takes, beside the weights, to rebuild a joint model."""

import json
from dataclasses import dataclass, field
from typing import Any

from srl_plugin.joint.word_pieces import WordPieces
from srl_plugin.senses import core_elements
from srl_plugin.senses.inventory import Entry

# A PropBank sense, or "" for any; a frame; a role; and the frame element that the role is.
RoleElement = tuple[str, str, str, str]


@dataclass(frozen=True)
class Blueprint:
    """The encoder and the sizes of a joint model."""

    # The encoder's Hugging Face config, and its tokenizer.json.
    encoder: dict[str, Any]
    tokenizer: dict[str, Any]
    # The most word pieces that the encoder reads at once, special ones included.
    window: int
    # The width and depth of the BiLSTM that tags each predicate's roles.
    hidden_size: int
    num_layers: int
    # True for FrameNet's frames and their elements, and false for PropBank's senses and roles.
    frames: bool
    # Whether the tagger scores whole spans, and not BIO tags.
    spans: bool = False
    # Whether it reads characters, and finds the words itself. Only a model of spans can.
    characters: bool = False
    # Whether a word is read without a first piece that is only a space.
    drops_blank_pieces: bool = False
    # Whether an encoder that ignores case is told which words start with a capital.
    marks_capitals: bool = False

    def word_pieces(self) -> WordPieces:
        return WordPieces(self.tokenizer, self.window, self.drops_blank_pieces, self.marks_capitals)


@dataclass(frozen=True)
class Labels:
    """What was counted in the training data, or read from a lexicon."""

    roles: list[str]
    senses: list[str]
    # [lexical unit or lemma, sense, count]. A lexicon's entries have the count 0.
    units: list[Entry]
    # [word as it was written, sense, count]
    forms: list[Entry]
    # [sense, role, what the role means or ""]. The role V has the name of a roleset.
    elements: list[tuple[str, str, str]]
    language: str
    # Whether any training sentence had all its predicates annotated.
    is_complete: bool
    # Whether any training predicate had a part of speech, and any argument a head.
    has_pos: bool = False
    has_heads: bool = False
    # [sense, role, what the lexicon says that it is a kind of]. That is PropBank's function tag,
    # or the FrameNet element that it inherits from, as "Getting.Recipient".
    functions: list[tuple[str, str, str]] = field(default_factory=list)
    # [frame, core element, its place among the frame's core elements]
    core_elements: list[Entry] = field(default_factory=list)
    # Whether any training predicate had a status, and any argument its entities.
    has_statuses: bool = False
    has_entities: bool = False
    # For PropBank's predicates: [sense or lexical unit, frame, count]
    frame_counts: list[Entry] = field(default_factory=list)
    role_elements: list[RoleElement] = field(default_factory=list)

    def core_numbers(self) -> dict[tuple[str, str], int]:
        """The `core_number` of each frame's core elements, which has whoever acts first."""
        return core_elements.numbered(self.core_elements, self.functions)

    @classmethod
    def from_json(cls, content: bytes) -> "Labels":
        """Entries become tuples, which the garbage collector need not visit again and again."""
        fields = json.loads(content)
        for name, value in fields.items():
            if isinstance(value, list) and value and isinstance(value[0], list):
                fields[name] = list(map(tuple, value))
        return cls(**fields)
