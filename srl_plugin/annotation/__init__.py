"""The data model, and what is computed from it alone: alignments, trees, tags and head spans."""
