"""Moved. This goes once nothing imports it."""

from wsdmeta.formats import catalog
from wsdmeta.formats.opening import extension as extension

EXTENSIONS = {end: f.name for f in catalog.readable() for end in f.extensions}
DELIMITERS = {"csv": ",", "tsv": "\t"}
