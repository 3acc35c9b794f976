"""`srl serve`: a labeller behind HTTP. It needs the `serve` extra."""
