"""What the recipes of all the bundled models share."""
