"""Sentences that their passages don't support, and those of them that join distant ones."""

from collections.abc import Iterator, Sequence

from core.inspection.flags.kinds import Flag, flag_words
from core.inspection.flags.splices import splices
from core.metrics.faithfulness import Claim
from core.text.alignment import Alignment


def unsupported_claims(found: Alignment, claims: Sequence[Claim]) -> Iterator[Flag]:
    """`claims` has a verdict on each sentence. If it is empty, every distant join is flagged."""
    if not claims:
        yield from (
            flag for sentence in found.summary.sentences for flag in splices(found, sentence)
        )
    for sentence, claim in zip(found.summary.sentences, claims, strict=False):
        if not claim.supported:
            sources = found.sources(sentence)
            message = "Nothing in the article supports this sentence."
            if sources:
                nearest = found.article.quote(sources[0].start, sources[0][-1], most=25)
                message = f"The article doesn’t support this sentence. Its nearest is {nearest}."
            yield flag_words(found.summary, "unsupported_claim", sentence[0], sentence[-1], message)
            yield from splices(found, sentence)
