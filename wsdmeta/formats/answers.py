"""Moved. This goes once nothing imports it."""

from wsdmeta.formats.examples.editor import Answer as Answer
from wsdmeta.formats.examples.saving import AnswerFile as AnswerFile
