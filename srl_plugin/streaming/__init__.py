"""Labelling input of any length: order, threads, workers and resuming."""
