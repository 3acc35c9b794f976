"""The stage that gives the Chinese model its word pieces: fewer, and one for both scripts."""

import copy
import sys
from pathlib import Path
from typing import Any

from recipes.chinese.script import folded_character, folded_text
from recipes.common import models
from recipes.common.stages import Workspace
from srl_plugin.annotation.text import characters_of
from srl_plugin.joint.word_pieces import WordPieces
from srl_plugin.storage.runs import ARCHIVE

_EMBEDDINGS = "encoder.transformer.embeddings.word_embeddings.weight"


def reduce(workspace: Workspace, source: Path) -> Path:
    """A copy of an archive that reads any script, where `source` reads only folded text."""

    def build(folder: Path) -> None:
        model = models.load(source)
        tokenizer, rows = _reduced(model.blueprint.tokenizer, model.word_pieces)
        weights = model.state_dict()
        weights[_EMBEDDINGS] = weights[_EMBEDDINGS][rows]
        encoder = {**model.blueprint.encoder, "vocab_size": len(rows)}
        output = folder / ARCHIVE
        models.rewrite_archive(source, output, weights, encoder=encoder, tokenizer=tokenizer)

    return workspace.stage("word_pieces", source, build) / ARCHIVE


def _reduced(tokenizer: dict[str, Any], pieces: WordPieces) -> tuple[dict[str, Any], list[int]]:
    """A tokenizer.json that folds text as it reads, and the old number of each of its pieces."""
    old = tokenizer["model"]["vocab"]
    last_special = max(token["id"] for token in tokenizer["added_tokens"])
    kept = sorted(
        (old[piece], piece) for piece in old if old[piece] <= last_special or _occurs(piece)
    )
    vocabulary = {piece: number for number, (_, piece) in enumerate(kept)}
    new_number = {old_number: number for number, (old_number, _) in enumerate(kept)}
    for character in filter(str.isprintable, map(chr, range(128, sys.maxunicode))):
        if (folded := folded_character(character)) != character:
            ids = pieces.of_word(folded)
            if len(ids) == 1 and ids[0] != pieces.unknown:
                vocabulary[character] = new_number[ids[0]]
    tokenizer = copy.deepcopy(tokenizer)
    tokenizer["model"]["vocab"] = vocabulary
    tokenizer["normalizer"] |= {"lowercase": True, "strip_accents": False}
    return tokenizer, list(new_number)


def _occurs(piece: str) -> bool:
    """Whether a model that reads folded text by characters can meet a piece."""
    bare = piece.removeprefix("##")
    if bare != piece and not (bare.isascii() and bare.isalnum()):
        return False
    return folded_text(bare) == bare and len(characters_of(bare)) == 1
