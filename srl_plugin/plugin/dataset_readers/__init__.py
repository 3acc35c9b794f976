"""Sentences -> AllenNLP instances, batches and vocabularies."""
