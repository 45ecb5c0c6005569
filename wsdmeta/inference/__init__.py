"""Open a model, embed examples, cache their vectors and score them."""
