"""The long forms that a text gives its abbreviations, and the uses of each."""
