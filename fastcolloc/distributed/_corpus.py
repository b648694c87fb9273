"""A corpus whose ids stay on the workers."""

import copy
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import dask

from .._util import checks
from .._util.aliases import Ids, Integers
from ..corpus import Vocabulary, _drop
from ..corpus._saved import Parts
from ..corpus._sinks import MemorySink
from ..encoding._tokenizers import parse_text_options
from ..readers._options import parse_read_options
from ..readers._sources import list_files
from . import _cluster, _shards
from ._cluster import task


class Shard(NamedTuple):
    """Whole documents, in the ids of the whole corpus."""

    ids: Ids
    offsets: Integers


class ShardedCorpus:
    """A corpus in shards on a cluster. It comes from `read`, and `len` gives its documents.

    The workers free the shards once it is no longer referred to.
    """

    _client: Any
    _shards: Sequence[Any]
    _n_documents: Sequence[int]
    _vocabulary: Vocabulary

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("a ShardedCorpus comes from fastcolloc.distributed.read")

    @property
    def vocabulary(self) -> Vocabulary:
        """The words with their counts, as a local corpus would number them."""
        return self._vocabulary

    @property
    def n_tokens(self) -> int:
        """The number of tokens. Gaps are not tokens."""
        return int(self._vocabulary.counts.sum())

    def drop(
        self,
        words: Iterable[str] = (),
        *,
        min_count: int = 1,
        max_vocabulary: int | None = None,
        keep_tags: Iterable[str] | None = None,
        close: bool = False,
    ) -> "ShardedCorpus":
        """A new sharded corpus in which some words are gaps.

        Parameters
        ----------
        words, min_count, max_vocabulary, keep_tags, close
            As in `Corpus.drop`.
        """
        corpus = copy.copy(self)
        options = words, min_count, max_vocabulary, keep_tags, close
        corpus._vocabulary, new_ids = _drop.without_words(self._vocabulary, *options)
        sent_once = dask.delayed(new_ids)
        shards = [task(_rewritten)(shard, sent_once) for shard in self._shards]
        corpus._shards = self._client.compute(shards)
        return corpus

    def __len__(self) -> int:
        return sum(self._n_documents)

    def __repr__(self) -> str:
        return (
            f"<ShardedCorpus of {len(self):,} documents, {self.n_tokens:,} tokens, "
            f"{len(self._vocabulary):,} words, in {len(self._shards):,} shards>"
        )


def read(
    source: Any, *, workers: int | None = None, progress: bool | None = None, **options: Any
) -> ShardedCorpus:
    """Have the workers of the current client read and encode a corpus.

    Parameters
    ----------
    source : as in `fastcolloc.read`, or a Dask bag or dataframe column of texts or token lists
        Every worker must be able to open the files. A large one is split only if it is
        uncompressed UTF-8 text with a document a line.
    workers : int, optional
        Threads for each task; 1 by default, since Dask runs a task on each of its own.
    progress : bool, optional
    **options
        Those of `fastcolloc.read`, except `out`. A Dask collection takes those of
        `Corpus.from_texts`.
    """
    client = _cluster.current_client()
    threads = threads_a_task(workers)
    if "out" in options:
        raise TypeError("out= is for fc.read; a sharded corpus stays on the workers")
    if dask.is_dask_collection(source):
        encoded = _encode_collection(source, {"workers": threads, **options})
    else:
        files = list_files(source)
        checked = parse_read_options(files, workers=threads, **options)
        n_wanted = _cluster.TASKS_A_THREAD * _cluster.n_threads(client)
        encoded = [
            task(_shards.encode_extents, checked, threads, extents)()
            for extents in _shards.split_into_shards(files, checked, n_wanted)
        ]
    vocabulary = _cluster.reduced(task(_union), [task(_words_of)(parts) for parts in encoded])
    shards = [task(_renumbered)(parts, vocabulary) for parts in encoded]
    sizes = [task(_n_documents)(parts) for parts in encoded]
    # Computed, never scattered: Dask can make a shard again if its worker dies.
    corpus = ShardedCorpus.__new__(ShardedCorpus)
    *corpus._shards, whole = client.compute([*shards, vocabulary])
    *corpus._n_documents, corpus._vocabulary = _cluster.results(
        client, [*sizes, task(_union)(whole)], "Encoding", progress
    )
    corpus._client = client
    return corpus


def checked(corpus: object) -> ShardedCorpus:
    if not isinstance(corpus, ShardedCorpus):
        raise TypeError(
            f"corpus must come from fastcolloc.distributed.read; found {checks.describe(corpus)}. "
            "For a local corpus use the function of the same name in fastcolloc"
        )
    return corpus


def threads_a_task(workers: int | None) -> int:
    return 1 if workers is None else checks.integer("workers", workers, 1)


def _encode_collection(source: Any, options: dict[str, Any]) -> list[Any]:
    if getattr(source, "ndim", 1) != 1 or not hasattr(source, "npartitions"):
        raise TypeError(
            "source must be a Dask bag, or one column such as frame['text']; "
            f"found a {type(source).__name__}"
        )
    if unknown := options.keys() - {"tokenizer", "lowercase", "punctuation", "workers"}:
        raise TypeError(f"{min(unknown)}= is for files; source is a Dask {type(source).__name__}")
    get = options.get
    parse_text_options(get("tokenizer", "words"), get("lowercase"), get("punctuation", "gap"))
    return [task(_shards.encode_values, options)(values) for values in source.to_delayed()]


def _words_of(parts: Parts) -> Vocabulary:
    return parts.vocabulary


def _n_documents(parts: Parts) -> int:
    return len(parts.offsets) - 1


def _union(*parts: Vocabulary) -> Vocabulary:
    return parts[0] if len(parts) == 1 else Vocabulary._union(parts)[0]


def _renumbered(parts: Parts, vocabulary: Vocabulary) -> Shard:
    new_ids = parts.vocabulary._spellings.encode(vocabulary._spellings.table)
    return _rewritten(Shard(parts.ids, parts.offsets), new_ids)


def _rewritten(shard: Shard, new_ids: Ids) -> Shard:
    sink = MemorySink()
    _drop.rewrite(*shard, new_ids, sink)
    return Shard(*sink.arrays())
