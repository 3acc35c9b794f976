"""`srl fine-tune`: learning from corrections, while rehearsing what the model knew."""
