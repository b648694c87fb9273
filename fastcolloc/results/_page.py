"""A ranking as one HTML file. The folder `page` has its markup, its style and its script."""

import base64
import hashlib
import html
import json
from collections.abc import Callable
from importlib import resources
from pathlib import PurePath
from string import Template
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from .._util import checks, display
from .._util.aliases import Integers
from .._util.files import PathLike, check_path, open_output
from ..corpus import Corpus, get_contents, has_text, take_column
from ._cells import format_labels
from ._columns import Column, Texts, join_words, pack_texts, to_column
from ._frequencies import Frequencies
from ._graph import spell_node_setting

if TYPE_CHECKING:
    from ._ranking import Ranking

_COLUMNS_CITED = 3
_TITLES = {"phrase_score": "Phrases", "trend": "Trends", "frequency": "Frequencies"}
_MEANINGS = {
    "count": "How often it occurs",
    "df": "The documents that hold it",
    "df_rest": "The documents of the other groups that hold it",
    "count_rest": "How often the other groups use it",
    "group_total": "The size of the group",
    "log_ratio": "The size of the difference: 1 is twice as common, 2 four times",
    "log_likelihood": "G², the strength of the evidence against chance",
    "npmi": "How much more often the words meet than by chance; 1 is always",
    "log_dice": "How typical the pair is; 14 is always together",
    "left": "How often it stands before the word",
    "right": "How often it stands after the word",
    "window_tokens": "All the tokens near the word",
    "relation_count": "All the word's arcs in this relation",
    "phrase_score": "How much like a whole, set phrase it is; only the order has a meaning",
    "split": "How well its weakest joint holds; 1 is always",
    "pull": "How strongly its ends are tied to their neighbours, as a fragment's are",
    "spread": "How many stretches of the corpus use it, as a logarithm",
    "edges": "Near 0 unless its first or last word is among the commonest",
    "openers": "Near 0 unless its first or last word mostly opens clauses, as “the” does",
    "length": "Its number of words",
    "trend": "Positive if it rises; large where the change is large and steady",
    "shift": "How much later it occurs than the average word, in standard deviations",
    "r": "The correlation of its rate with time",
}


class Quotations(NamedTuple):
    """Line i is of the row rows[i], which rise. Of its five parts, the second and fourth match."""

    rows: Integers
    documents: Integers
    parts: list[Texts]


class Evidence(NamedTuple):
    """What a corpus shows of a ranking's rows."""

    quotations: Quotations
    curves: Frequencies | None


EvidenceFinder: TypeAlias = Callable[["Ranking", Corpus, dict[str, Any]], Evidence]
_evidence_finders: list[EvidenceFinder] = []


def finds_evidence(function: EvidenceFinder) -> EvidenceFinder:
    """Registers the function that searches the corpus, which lies in a package above this one."""
    _evidence_finders[:] = [function]
    return function


def write_page(
    ranking: "Ranking", path: PathLike, corpus: Corpus | None, running: dict[str, Any]
) -> None:
    path, content = check_path("path", path), _describe_rows(ranking)
    summary = f"{len(ranking):,} row{'s' * (len(ranking) != 1)}"
    if corpus is not None:
        if not isinstance(corpus, Corpus):
            raise TypeError(f"corpus must be a Corpus; found {checks.describe(corpus)}")
        content |= _describe_evidence(_evidence_finders[0](ranking, corpus, running), corpus)
        summary += f" from {_summarise_corpus(corpus)}"
    folder = resources.files(__package__) / "page"
    markup, style, script = (
        (folder / name).read_text("utf-8") for name in ("page.html", "page.css", "page.js")
    )
    # With no "<", no text can end the script or open a comment in it.
    data = json.dumps(content, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    page = Template(markup).substitute(
        title=html.escape(display.printable(_choose_title(ranking))),
        summary=html.escape(display.printable(summary)),
        style=style,
        script=script,
        style_hash=_hash_for_policy(style),
        script_hash=_hash_for_policy(script),
        data=data,
    )
    with open_output(path) as file:
        # A lone surrogate can only be in the data, where this spells it as JSON does.
        file.write(page.encode("utf-8", "backslashreplace"))


def _describe_rows(ranking: "Ranking") -> dict[str, Any]:
    words = join_words(ranking._vocabulary, ranking._ids).tolist()
    numbers = {"count": ranking._counts, **ranking._extra, ranking.measure: ranking._scores}
    return {
        "phrases": words if ranking._texts is None else ranking._texts.tolist(),
        "words": None if ranking._texts is None else words,
        "labels": [
            {"name": name, "values": _spell_labels(column)}
            for name, column in ranking._labels.items()
        ],
        "columns": [
            {"name": name, "meaning": _MEANINGS.get(name, ""), "values": _list_numbers(column)}
            for name, column in numbers.items()
        ],
    }


def _describe_evidence(evidence: Evidence, corpus: Corpus) -> dict[str, Any]:
    rows, documents, parts = evidence.quotations
    cited, places = np.unique(documents, return_inverse=True)
    content: dict[str, Any] = {
        "lines": {
            "rows": rows.tolist(),
            "parts": [part.tolist() for part in parts],
            "areTokens": not has_text(corpus),
            "sources": places.tolist(),
            "citations": _cite_documents(corpus, cited),
        }
    }
    if (curves := evidence.curves) is not None and curves.groups is not None:
        content["curves"] = {
            "periods": format_labels(to_column(curves.groups)),
            "times": curves.groups.astype(np.float64).tolist(),
            "rates": curves.per_million.toarray().round(1).tolist(),
        }
    return content


def _cite_documents(corpus: Corpus, documents: Integers) -> list[str]:
    contents = get_contents(corpus)
    fields = []
    if contents.sources is not None and len(contents.sources.names) > 1:
        # Without their folders, which a reader has no use for and should not learn.
        names, offsets = contents.sources
        files = np.searchsorted(offsets, documents, "right") - 1
        fields.append(pack_texts(PurePath(name).name for name in names)[files].tolist())
    for name in [name for name in contents.meta if name != "parent"][:_COLUMNS_CITED]:
        column = take_column(contents.meta[name], documents)
        values = format_labels(
            to_column(column if isinstance(column, np.ndarray) else column.decode())
        )
        fields.append(["" if value == "nan" else value for value in values])
    fields.append([f"document {document:,}" for document in documents.tolist()])
    return [" · ".join(filter(None, values)) for values in zip(*fields, strict=True)]


def _summarise_corpus(corpus: Corpus) -> str:
    size = f"{corpus.n_tokens:,} tokens in {len(corpus):,} document{'s' * (len(corpus) != 1)}"
    if (sources := get_contents(corpus).sources) is None:
        return size
    names = dict.fromkeys(sources.names)
    return f"{PurePath(*names).name if len(names) == 1 else f'{len(names):,} files'}: {size}"


def _choose_title(ranking: "Ranking") -> str:
    settings, title = ranking._settings, _TITLES.get(ranking.measure, "Collocations")
    if "node" in settings:
        kind = "Word sketch" if "relation" in ranking._labels else "Collocates"
        title = f"{kind} of “{spell_node_setting(settings['node'])}”"
    elif "log_ratio" in ranking._extra:
        title = "Keywords" if ranking._labels else "Two corpora compared"
    elif "pair_window" in settings:
        title = "Pairs of words"
    return f"{title} by {by}" if isinstance(by := settings.get("by"), str) else title


def _spell_labels(column: Column) -> list[str]:
    return column.tolist() if isinstance(column, Texts) else format_labels(column)


def _list_numbers(column: Column) -> list[Any]:
    """JSON has no NaN or infinity, so those are spelt as JavaScript's `Number` reads them."""
    if isinstance(column, Texts) or column.dtype.kind != "f":
        return list(column.tolist())
    values = column.astype(object)
    values[np.isnan(column)] = "NaN"
    values[column == np.inf], values[column == -np.inf] = "Infinity", "-Infinity"
    numbers: list[Any] = values.tolist()
    return numbers


def _hash_for_policy(source: str) -> str:
    """The page's security policy lets just this script and this style run, and loads nothing."""
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
