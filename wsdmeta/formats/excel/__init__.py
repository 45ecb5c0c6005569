"""Excel workbooks. `xlsx` is the format, and the other modules read and edit sheets for it."""
