"""Moved. This goes once nothing imports it."""

from wsdmeta.formats.builtin.brat import text_file as text_file
