"""Saves spaCy's English tokenising rules as a table: `python -m recipes.splitter.token_rules`."""

from importlib import metadata
from typing import Any

import spacy
from spacy.symbols import ORTH

from recipes.splitter.saving import save


def english_token_rules() -> dict[str, Any]:
    """What srl_plugin/language/english_tokens.py reads."""
    tokenizer = spacy.blank("en").tokenizer
    exceptions = {text: [part[ORTH] for part in parts] for text, parts in tokenizer.rules.items()}
    finders = (tokenizer.find_prefix, tokenizer.find_suffix, tokenizer.find_infix)
    tokenizer.rules = {}
    split_by_affixes = (
        [token.text for token in tokenizer(text)]
        for text in sorted(exceptions)
        if any(find(text) for find in finders)
    )
    return {
        "prefix": tokenizer.prefix_search.__self__.pattern,
        "suffix": tokenizer.suffix_search.__self__.pattern,
        "infix": tokenizer.infix_finditer.__self__.pattern,
        "url": tokenizer.url_match.__self__.pattern,
        "exceptions": exceptions,
        "split exceptions": [tokens for tokens in split_by_affixes if len(tokens) > 1],
    }


def main() -> None:
    [licence] = (file for file in metadata.files("spacy") or () if file.name == "LICENSE")
    credit = {"source": f"spaCy {spacy.__version__}", "licence": licence.read_text()}
    save("english_token_rules", {**english_token_rules(), **credit})


if __name__ == "__main__":
    main()
