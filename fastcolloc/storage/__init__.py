"""The one way to save, load and pickle. docs/file-format.md defines what is written.

An object turns itself into a `Record` of plain arrays and attributes, and back. A file and a
pickle both hold that record, so neither depends on the names in our code.
"""

from ._array_file import ArrayFile, is_saved, open_writer, write_record
from ._files import load, save, saved_as
from ._record import Record
from ._storable import Storable, publish, restore

__all__ = [
    "ArrayFile",
    "Record",
    "Storable",
    "is_saved",
    "load",
    "open_writer",
    "publish",
    "restore",
    "save",
    "saved_as",
    "write_record",
]
