"""Roles laid out for reading on a terminal."""

from srl_plugin.annotation.sentence import Argument, Predicate, Sentence


def render(sentence: Sentence) -> str:
    lines = [_quote(sentence, 0, len(sentence.words))] if sentence.words else []
    for predicate in sentence.predicates:
        lines.append(f"  {_heading(sentence, predicate)}")
        for argument in predicate.arguments:
            text = _quote(sentence, argument.start, argument.end)
            lines.append(f"    {argument.role:<10} {text}{_entities(sentence, argument)}")
    return "".join(line + "\n" for line in lines) + "\n"


def _heading(sentence: Sentence, predicate: Predicate) -> str:
    """As in: paying (pay.01, Commerce_pay)  did_not_happen, source: Ana"""
    heading = " ... ".join(_quote(sentence, *piece) for piece in predicate.pieces)
    if senses := list(dict.fromkeys(filter(None, (predicate.sense, predicate.frame)))):
        heading += f" ({_plain(', '.join(senses))})"
    stance = [predicate.status]
    if predicate.negated and predicate.status != "did_not_happen":
        stance.append("negated")
    if predicate.source:
        stance.append(f"source: {_plain(predicate.source)}")
    return f"{heading}  {', '.join(filter(None, stance))}".rstrip()


def _entities(sentence: Sentence, argument: Argument) -> str:
    """Only where they tell more than the text does: several, or a name within a longer phrase."""
    entities = argument.entities or ()
    is_name = any(1 < end - start < argument.end - argument.start for start, end in entities)
    if len(entities) < 2 and not is_name:
        return ""
    return f"  [{' | '.join(_quote(sentence, *entity) for entity in entities)}]"


def _quote(sentence: Sentence, start: int, end: int) -> str:
    return _plain(sentence.text[slice(*sentence.characters(start, end))])


def _plain(text: str) -> str:
    """One line, with nothing that a terminal would obey."""
    line = " ".join(text.split())
    if line.isprintable():
        return line
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)
