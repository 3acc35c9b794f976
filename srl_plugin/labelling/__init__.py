"""Input -> queries -> the model for each sentence's language -> results."""
