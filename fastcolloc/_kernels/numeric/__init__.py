"""Arithmetic that NumPy and SciPy do too slowly."""
