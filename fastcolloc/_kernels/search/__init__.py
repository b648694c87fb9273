"""Finding given words and phrases in a corpus."""
