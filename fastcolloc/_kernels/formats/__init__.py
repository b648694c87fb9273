"""Parsers of file formats: a block of UTF-8 in, arrays out.

A block's only line end is "\\n". A *span* is a pair (start, end) of byte offsets into it.
"""
