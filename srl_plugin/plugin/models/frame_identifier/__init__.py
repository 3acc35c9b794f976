"""The frame identifier."""
