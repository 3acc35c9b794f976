"""What a model must offer to be labelled with, and the parts that models share."""
