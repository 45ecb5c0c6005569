"""The page that shows a word's senses: in the workbench, or read-only as a report."""

from pathlib import Path

WEB = Path(__file__).parent / "web"
"""The page's own files."""
