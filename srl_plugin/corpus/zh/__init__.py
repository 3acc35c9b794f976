"""The Chinese corpus: model-labelled roles, kept stand-off and joined to open text."""
