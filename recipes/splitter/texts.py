"""The English text that the tables are learned from."""

import json
import re
from itertools import groupby
from pathlib import Path

from srl_plugin import formats
from srl_plugin.annotation.sentence import Sentence

# A dash ends a sentence that was broken off.
_WELL_FORMED = re.compile(r"[\"“(]?[A-Z].*(?:[.!?][\"”)]?| —)")
# Much of the text was split by a pattern, which left some sentences and headings joined.
_JOINED = re.compile(
    r"(?:[a-z]{5}|\b[a-z]{2,4}(?<!al)(?<!vs)|\d{4})[.!?][\"”)]?\d* ?[\"“]?[A-Z]"
    r"|[a-z] (?:The|We|This|In|It|They) [a-z]"
)


def ewt_documents(corpora: Path, split: str) -> list[list[Sentence]]:
    """The split "held-out" is every tenth training document, and "train" is the others."""
    name = "train" if split == "held-out" else split
    sentences = formats.read(corpora / f"ewt/conllu/{name}.conllu", "conllu_srl")
    by_document = groupby(sentences, key=lambda sentence: sentence.id.rpartition("-")[0])
    documents = [list(group) for _, group in by_document]
    if split == "train":
        return [document for number, document in enumerate(documents) if number % 10]
    return documents[::10] if split == "held-out" else documents


def silver_sentences(corpora: Path) -> dict[str, list[str]]:
    """By genre. PropBank's examples have no text as it was typed."""
    genres = {}
    for path in sorted((corpora / "en-silver").glob("*.jsonl")):
        with path.open(encoding="utf-8") as lines:
            texts = (json.loads(line).get("sentence", "") for line in lines)
            genres[path.stem] = [
                text for text in texts if _WELL_FORMED.fullmatch(text) and not _JOINED.search(text)
            ]
    return genres
