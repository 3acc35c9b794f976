"""Free corpora, built from their public sources."""
