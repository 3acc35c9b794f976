"""What a model reads of a file, with no model."""

from types import SimpleNamespace

import srl_plugin
from srl_plugin.cli import label_files
from srl_plugin.documents.cleaned import Cleaned
from srl_plugin.labelling.routing import Route, Router
from srl_plugin.language import named
from srl_plugin.streaming import chunks

LABELLER = SimpleNamespace(router=Router([Route(None, named("en"), named("en").split)]))


def queries_of(path):
    """One for each sentence, whose offsets are checked against `read_text`."""
    options = SimpleNamespace(source="text", encoding="utf-8", guesses_source=True)
    queries = list(chunks.queries_in(label_files.read(LABELLER, [path], options), LABELLER))
    text = srl_plugin.read_text(path)
    for query in queries:
        sentence = query.parts[0].sentence
        extents = (*sentence.stems, (sentence.origin, sentence.char_end))
        assert "".join(text[start:end] for start, end in extents) == sentence.text
        assert len(sentence.offsets) == len(sentence.words)
        if sentence.markup is not None:
            shown = "".join(Cleaned.of(sentence.text).edited(sentence.markup).text.split())
            read_words = [
                word for part in query.parts[0].requests() for word in part.sentence.words
            ]
            assert all(word.lower() in shown.lower() for word in read_words if word.isalpha())
        assert all(word and word == word.strip() for word in sentence.words)
    return queries


def read(path):
    """With a bar between sentences, and a slash between the readings of a list."""
    return " | ".join(
        " / ".join(" ".join(request.sentence.words) for request in query.parts[0].requests())
        for query in queries_of(path)
    )
