"""The counts and the sentence rewriting behind gensim's phrase models."""
