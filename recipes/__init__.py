"""What builds the bundled models."""
