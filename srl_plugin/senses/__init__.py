"""Sense inventories, and the features that choose among a word's senses."""
