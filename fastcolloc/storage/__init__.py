"""Saves and loads corpora, tables and phrase mergers. docs/file-format.md defines the files."""

from .._array_file import is_ours as is_saved
from ._kinds import load, save

__all__ = ["is_saved", "load", "save"]
