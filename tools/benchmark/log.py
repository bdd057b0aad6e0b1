"""A made-up log of `fairseq-generate --retain-iter-history`, of any size."""

import random
from collections.abc import Iterator, Sequence


def log_lines(words: Sequence[str], samples: int) -> Iterator[str]:
    """Each sample is 35 of `words` in a row, edited in three rounds of three drafts."""
    chance, pieces = random.Random(0), [f"{w[:5]}@@ {w[5:]}" if w[7:] else w for w in words]
    for key in chance.sample(range(samples), samples):
        at = chance.randrange(len(words) - 35)
        final = " ".join(pieces[at : at + 25])
        yield f"S-{key}\t{' '.join(pieces[at : at + 35])}\nH-{key}\t-0.5\t{final}"
        born = [(chance.randrange(3), piece) for piece in final.split()]  # in which round
        drafts = [""]
        for now in range(3):
            shown = [(when, piece) for when, piece in born if when <= now]
            drafts.append(" ".join(piece for when, piece in shown if when < now))
            drafts.append(" ".join(piece if when < now else "<unk>" for when, piece in shown))
            drafts.append(" ".join([*(p for _, p in shown), *chance.sample(words, 2 - now)]))
        yield from (f"E-{key}_{step}\t{draft}" for step, draft in enumerate(drafts))
