"""Topic coherence, against tomotopy, from each tool's encoded corpus."""

import numpy as np
import pytest
import tomotopy

import fastcolloc as fc

N_TOPICS, TOPIC_SIZE, WIDTH = 50, 10, 10


# tomotopy's time depends greatly on how common the topics' words are.
@pytest.mark.parametrize("first_rank", [100, 2000])
def test_npmi_coherence(race, corpus, token_lists, first_rank):
    words = corpus.vocabulary[first_rank : first_rank + N_TOPICS * TOPIC_SIZE]
    if len(words) < N_TOPICS * TOPIC_SIZE:
        pytest.skip("the corpus has too few words")
    topics = np.random.default_rng(0).permutation(words).reshape(N_TOPICS, -1).tolist()
    encoded = tomotopy.utils.Corpus()
    for tokens in token_lists:
        encoded.add_doc(tokens)

    def with_tomotopy():
        scorer = tomotopy.coherence.Coherence(encoded, "c_npmi", WIDTH, targets=words)
        return [scorer.get_score(topic) for topic in topics]

    def agrees(ours, theirs):
        # Its windows are not the definition's: on "a b c d e f", width 3, it gives {a, b} 0, not
        # 0.5. So the scores can only rise and fall together.
        correlation = np.corrcoef(ours, theirs)[0, 1]
        race.note(f"correlation with tomotopy's scores: {correlation:.3f}")
        return correlation > 0.9

    race.ours(
        f"NPMI coherence of {N_TOPICS} topics, words from rank {first_rank:,}",
        lambda: fc.coherence(topics, corpus, width=WIDTH),
    )
    race.peer("tomotopy", with_tomotopy, agrees, need=2, aim=5)
