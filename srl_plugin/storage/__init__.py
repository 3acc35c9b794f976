"""Files, JSON records and model files, whatever they hold."""
