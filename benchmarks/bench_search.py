"""Patterns against Polars' regular expressions on the same lines, and the cost of hard queries."""

import numpy as np
import pytest
from racing import median_time

import fastcolloc as fc

pl = pytest.importorskip("polars")

# A query, and the same for a line of words. A line has two spaces between words and one at each
# end, so every word has its own on both sides. That is quicker than \b, and knows apostrophes.
QUERIES = {
    '"take|took|taken" []{0,3} "into" "account"': (
        " (?:take|took|taken) (?: [^ ]+ ){0,3} into  account "
    ),
    '"as" [] "as"': " as  [^ ]+  as ",
    '"the" [] "of" "the"': " the  [^ ]+  of  the ",
}
HARD_QUERIES = ['[]* "x"', '("a"*)*', '"the" ([]* "x")?', '"the" []{0,20} "of"', "[]+", '".*ing"+']


@pytest.fixture(scope="module")
def lines(text_file):
    plain = pl.Series("line", text_file.read_text("utf-8").splitlines())
    return (" " + plain.str.replace_all(" ", "  ", literal=True) + " ").to_frame("line")


def require_english(corpus):
    if "account" not in corpus.vocabulary:
        pytest.skip("the queries are English")


@pytest.mark.parametrize("query", QUERIES)
def test_pattern(race, corpus, lines, query):
    require_english(corpus)
    count = pl.col("line").str.count_matches(QUERIES[query])

    def agrees(found, counts):
        documents = found.to_arrow()["document"].to_numpy()
        return np.array_equal(np.bincount(documents, minlength=len(corpus)), counts["line"])

    found = race.ours(query, lambda: fc.concordance(corpus, fc.pattern(query)))
    race.note(f"{len(found):,} matches")
    race.peer("Polars", lambda: lines.select(count), agrees, need=3, aim=10)
    race.peer(
        "Polars, streaming on all cores",
        lambda: lines.lazy().select(count).collect(engine="streaming"),
        agrees,
        need=3,
        aim=10,
    )


@pytest.mark.parametrize("query", HARD_QUERIES)
def test_time_is_linear_in_one_long_document(race, corpus, query):
    require_english(corpus)
    pattern = fc.pattern(query)
    whole, quarter = (
        fc.Corpus.from_ids(corpus.ids[:size], vocabulary=corpus.vocabulary)
        for size in (len(corpus.ids), len(corpus.ids) // 4)
    )
    race.ours(f"{query} in one document", lambda: fc.concordance(whole, pattern), rounds=2)
    seconds = median_time(lambda: fc.concordance(quarter, pattern), rounds=2)
    race.note(f"{race.seconds / seconds:.1f} times as long as in a quarter of it")
