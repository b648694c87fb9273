"""Counting every n-gram, window pair or sliding window of a corpus."""
