"""Input -> requests -> batches -> labelled sentences."""
