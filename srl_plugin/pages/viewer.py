"""`--to html`, and what a notebook shows."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.annotation.text import Script, script_of
from srl_plugin.pages import drawing
from srl_plugin.pages.legend import Legend

if TYPE_CHECKING:
    from jinja2 import Template


@cache
def template(name: str) -> "Template":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("srl_plugin.pages"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=["jinja2.ext.do"],
    )
    environment.globals.update(
        layout=drawing.layout,
        hue=drawing.hue,
        rows_of=drawing.rows_of,
        predicate_text=drawing.predicate_text,
        names_of=drawing.names_of,
        script_of=script_of,
        Script=Script,
        Legend=Legend,
    )
    environment.filters["percent"] = lambda fraction: f"{100 * fraction:.1f}"
    environment.filters["thousands"] = "{:,}".format
    return environment.get_template(name)


class Drawn(NamedTuple):
    """A sentence's part of the viewer, which lacks only its number."""

    text: str
    names: list[str]
    html: str
    legend: Legend


def render(sentence: Sentence) -> Drawn:
    macros: Any = template("drawing.html").module
    html, names = macros.labels(sentence), drawing.own_names(sentence)
    return Drawn(sentence.text, names, html, Legend(sentence.predicates))


def join(parts: Iterable[Drawn]) -> Iterator[str]:
    return template("viewer.html").generate(parts=parts)


def fragment(sentences: Iterable[Sentence], errors: Iterable[str] = ()) -> str:
    return template("fragment.html").render(sentences=sentences, errors=errors)
