"""Which model labels a sentence: a table from language to backend."""

from collections.abc import Sequence
from typing import NamedTuple

from srl_plugin.annotation.text import characters_of
from srl_plugin.backends.protocol import Backend
from srl_plugin.language import Language, identifying, named
from srl_plugin.language.names import NO_NAMES, Names
from srl_plugin.language.tokenizing import Splitter


class Route(NamedTuple):
    """A model, with its language and the way that raw text is split into words for it."""

    backend: Backend
    language: Language
    split: Splitter

    @classmethod
    def to(cls, backend: Backend) -> "Route":
        language = named(backend.language)
        split = characters_of if backend.reads_characters else language.splitter(backend.parser)
        return cls(backend, language, split)


class Router:
    """The first route takes whatever no other does, and its language splits running text.

    names: the user's, which are kept whole on every route.
    """

    def __init__(self, routes: Sequence[Route], names: Names = NO_NAMES) -> None:
        self.names = names
        self.default = routes[0]
        self.routes = {route.language.code: route for route in routes}
        self.has_choice = len(routes) > 1

    def route_of(self, sentence: str) -> Route:
        language = identifying.language_of(sentence) if self.has_choice else None
        return self.routes.get(language.code, self.default) if language else self.default
