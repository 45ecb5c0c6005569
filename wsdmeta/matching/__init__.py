"""What counts as a use of a word, and the text around one. Nothing here needs a model."""
