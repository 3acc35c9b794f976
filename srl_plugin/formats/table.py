"""Roles laid out for reading on a terminal."""

from collections.abc import Iterable, Iterator

from srl_plugin.annotation.sentence import Sentence


def write(sentences: Iterable[Sentence]) -> Iterator[str]:
    for sentence in sentences:
        yield _quote(sentence, 0, len(sentence.words)) + "\n" if sentence.words else ""
        for predicate in sentence.predicates:
            verb = " ... ".join(_quote(sentence, *piece) for piece in predicate.pieces)
            yield f"  {verb} ({_plain(predicate.sense)})\n" if predicate.sense else f"  {verb}\n"
            for argument in predicate.arguments:
                yield f"    {argument.role:<10} {_quote(sentence, argument.start, argument.end)}\n"
        yield "\n"


def _quote(sentence: Sentence, start: int, end: int) -> str:
    return _plain(sentence.text[slice(*sentence.characters(start, end))])


def _plain(text: str) -> str:
    """One line, with nothing that a terminal would obey."""
    return "".join(
        char if char.isprintable() else ascii(char)[1:-1] for char in " ".join(text.split())
    )
