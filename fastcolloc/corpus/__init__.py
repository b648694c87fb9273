"""Words and documents as arrays of integers."""

from .._kernels.text.tagged_word import TaggedWord
from ._building import encode_contents
from ._contents import Contents, count_ids, rewrite_into, rewrite_tokens
from ._corpus import Corpus, compact_corpus, concatenate_corpora, get_contents, make_corpus
from ._drop import check_word_limits, plan_drop
from ._named_words import find_named_words, select_tags, select_words, warn_of_unknown_tags
from ._vocabulary import (
    Vocabulary,
    WordsInUse,
    changed_ids_error,
    count_tokens,
    decode_ids,
    explain_unknown_word,
    find_word,
    get_spellings,
    get_words_in_use,
    has_fixed_ids,
    make_vocabulary,
    parse_word_list,
    read_vocabulary,
    renumber_words,
    unite_vocabularies,
    vocabulary_to_record,
)

__all__ = [
    "Contents",
    "Corpus",
    "TaggedWord",
    "Vocabulary",
    "WordsInUse",
    "changed_ids_error",
    "check_word_limits",
    "compact_corpus",
    "concatenate_corpora",
    "count_ids",
    "count_tokens",
    "decode_ids",
    "encode_contents",
    "explain_unknown_word",
    "find_named_words",
    "find_word",
    "get_contents",
    "get_spellings",
    "get_words_in_use",
    "has_fixed_ids",
    "make_corpus",
    "make_vocabulary",
    "parse_word_list",
    "plan_drop",
    "read_vocabulary",
    "renumber_words",
    "rewrite_into",
    "rewrite_tokens",
    "select_tags",
    "select_words",
    "unite_vocabularies",
    "vocabulary_to_record",
    "warn_of_unknown_tags",
]
