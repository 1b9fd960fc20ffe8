"""Takes a closer look at a question that the reranker finds no answer to, which it may only have underrated."""

from typing import Literal

from native_host.retrieval.citing.translations import Similarity
from native_host.retrieval.index import Index
from native_host.retrieval.ranking import Ranking
from native_host.retrieval.words import terms

Verdict = Literal["on topic", "doubtful", "off topic"]

_HITS_COMPARED, _MATCHES_COMPARED = 3, 5
_MOST_TERMS = 8
# Log odds, fitted on answerable and off-topic questions. A short question scores lower on the rest by chance.
_PER_LOGIT, _PER_SHARE, _PER_COSINE, _PER_TERM = 0.57, 5, 15, -0.5
_ON_TOPIC, _DOUBTFUL = 1.5, -0.4


async def judge(index: Index, ranking: Ranking, similarity: Similarity) -> Verdict:
    query = ranking.query
    sentences = [each.text for hit in ranking.hits[:_HITS_COMPARED] for each in hit.passage.sentences]
    cosine = max(filter(None, await similarity(query.text, sentences)), default=None)
    if cosine is None or ranking.best_score is None:
        return "off topic"
    held = (
        query.weights.keys() & terms(f"{index.title} {passage.with_heading}")
        for passage in index.search(query.weights)[:_MATCHES_COMPARED]
    )
    share = max((sum(map(index.rarity, each)) / sum(map(index.rarity, query.weights)) for each in held), default=0)
    odds = _PER_LOGIT * ranking.best_score + _PER_SHARE * share + _PER_COSINE * cosine
    odds += _PER_TERM * min(len(query.weights), _MOST_TERMS)
    return "on topic" if odds >= _ON_TOPIC else "doubtful" if odds >= _DOUBTFUL else "off topic"
