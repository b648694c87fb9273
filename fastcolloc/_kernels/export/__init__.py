"""Kernels that spell results: columns of text, numbers and the lines of files."""
