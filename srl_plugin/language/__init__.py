"""What depends on the language: tokenising, sentence splitting, lemmas and parsers."""

from srl_plugin.language.table import Language, by_script, named

__all__ = ["Language", "by_script", "named"]
