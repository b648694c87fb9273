"""How long Ctrl-C waits, wherever in a long call it comes."""

import signal
import sys
import time
from functools import partial

import numpy as np
import pytest

import fastcolloc as fc

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs setitimer")

N_MOMENTS = 6
LONGEST_WAIT = 0.5


def seconds_to_stop(call, moment):
    """From a Ctrl-C at this moment to the end of the call; 0 if it had ended before."""
    handler = signal.signal(signal.SIGALRM, signal.default_int_handler)
    start = time.perf_counter()
    try:
        signal.setitimer(signal.ITIMER_REAL, moment)
        call()
        signal.setitimer(signal.ITIMER_REAL, 0)
    except KeyboardInterrupt:
        return time.perf_counter() - start - moment
    finally:
        signal.signal(signal.SIGALRM, handler)
    return 0


ANALYSES = {
    "phrases": fc.phrases,
    "keywords": lambda corpus: fc.keywords(corpus, np.arange(len(corpus)) % 50, (1, 2)),
    "trends": lambda corpus: fc.trends(corpus, np.arange(len(corpus)) // 3000),
    "a pattern": lambda corpus: fc.concordance(corpus, fc.pattern('[]{0,30} ".*e"')).counts(),
}


@pytest.mark.parametrize(
    "work", ["reading", "n-grams", "pairs", "PPMI", "ranking", "merging", *ANALYSES]
)
def test_ctrl_c(race, corpus, raw_file, work):
    unpruned = {"corpus": corpus, "n": (2, 5), "min_count": 1}
    pairs = fc.count_pairs(corpus, 50) if work == "PPMI" else None
    nested = fc.PhraseMerger([("ha",) * length for length in range(2, 17)])
    call = {
        "reading": lambda: fc.read([raw_file] * 5),
        "n-grams": lambda: fc.count_ngrams(**unpruned),
        "pairs": lambda: fc.count_pairs(corpus, 100),
        "PPMI": lambda: pairs.ppmi(),
        "ranking": lambda: fc.collocations(**unpruned),
        "merging": lambda: nested.merge(["ha"] * 3_000_000),
        **{name: partial(analyse, corpus) for name, analyse in ANALYSES.items()},
    }[work]
    race.ours(f"a long call to interrupt: {work}", call, rounds=1)
    moments = (np.arange(N_MOMENTS) + 0.5) / N_MOMENTS * race.seconds
    wait = max(seconds_to_stop(call, moment) for moment in moments)
    verdict = f"need {LONGEST_WAIT}" + ", MISSED" * bool(wait > LONGEST_WAIT)
    race.note(f"Ctrl-C waits {wait:.3f} s at the most ({verdict})")
