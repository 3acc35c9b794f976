"""A file or a string -> blocks -> cleaned sentences."""
