"""The labeller over dependency paths."""
