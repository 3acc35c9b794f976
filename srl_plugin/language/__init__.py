"""What depends on the language: tokenising, sentence splitting, lemmas and parsers."""
