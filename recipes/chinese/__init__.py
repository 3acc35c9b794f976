"""The recipe of the bundled Chinese model."""
