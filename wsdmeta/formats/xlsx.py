"""Moved. This goes once nothing imports it."""

from wsdmeta.formats.builtin.xlsx import write_cells as write_cells
