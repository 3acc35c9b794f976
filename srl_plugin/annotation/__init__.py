"""The data model, and what is computed from it alone: offsets, trees, tags and head spans."""
