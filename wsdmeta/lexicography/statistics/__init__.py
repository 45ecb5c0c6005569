"""Figures about the senses in a corpus: shares, differences, collocates and quotations."""
