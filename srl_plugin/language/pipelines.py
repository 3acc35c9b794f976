"""Loaded spaCy pipelines."""

from typing import TYPE_CHECKING

from srl_plugin.errors import SetupError

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline

# A pipeline keeps every string that it has seen, so a long job needs a fresh one now and then.
MAX_NEW_STRINGS = 100_000

_loaded: dict[str, tuple["Pipeline", int]] = {}


def load_pipeline(name: str) -> "Pipeline":
    """`name` is a package, a folder, or "blank:" and a language."""
    if name in _loaded:
        pipeline, own_strings = _loaded[name]
        if len(pipeline.vocab.strings) - own_strings <= MAX_NEW_STRINGS:
            return pipeline
    import spacy

    try:
        pipeline = spacy.load(name, exclude=["ner", "senter", "lemmatizer"])
    except OSError:
        raise SetupError(
            f"the spaCy pipeline {name} is not installed; run: python -m spacy download {name}"
        ) from None
    except ImportError as error:
        raise SetupError(f"the spaCy pipeline {name} needs another package: {error}") from None
    _loaded[name] = pipeline, len(pipeline.vocab.strings)
    return pipeline
