"""Gold and predicted sentences -> figures."""
