"""Scores against gold labels, and checks of the examples."""
