"""The HTML report: what is gathered for it, and the page's own files."""
