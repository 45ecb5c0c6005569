"""Two uses of "bank", and what was found in rows that have been tagged."""

RIVER = "We moored by the muddy bank."
MONEY = "My bank charges high fees."


def found(rows):
    """For each row, the text and the sense of each occurrence."""
    return [
        [(row["text"][entry["start"] : entry["end"]], entry["sense"]) for entry in row["senses"]]
        for row in rows
    ]
