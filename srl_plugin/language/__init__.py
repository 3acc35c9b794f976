"""What depends on the language: tokenising, lemmas, parsers and the language check."""

from srl_plugin.language.table import Language, by_script, named

__all__ = ["Language", "by_script", "named"]
