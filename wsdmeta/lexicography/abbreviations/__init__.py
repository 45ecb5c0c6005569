"""A glossary from the abbreviations that a corpus defines. `glossary` is the way in."""
