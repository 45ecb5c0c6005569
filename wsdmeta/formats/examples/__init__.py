"""Writing examples files. `saving` is the way in; a format names its editor in its record."""
