"""Plain text and documents, in which a paragraph is a row."""
