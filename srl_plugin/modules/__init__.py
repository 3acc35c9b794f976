"""Plain torch layers."""
