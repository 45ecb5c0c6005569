"""What the workbench knows and does: a corpus in memory, its uses' vectors, and the labels."""
