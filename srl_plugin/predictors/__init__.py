"""The registered predictor."""
