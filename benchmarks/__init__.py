"""Measurements against real corpora. See docs/benchmarks.md."""
