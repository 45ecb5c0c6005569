"""Moved. This goes once nothing imports it."""

from wsdmeta.formats.builtin.keys import read_keys as read_keys
from wsdmeta.formats.builtin.unified import read_unified as read_unified
