"""Checks, arrays, threads, memory and files: what every package may use."""
