"""Text with a tagger's or an annotator's marks: tokens, lemmas, tags and labelled spans."""
