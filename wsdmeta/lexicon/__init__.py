"""The words that the user teaches: their examples, finding their uses, and saving them."""
