"""A rewriter's trace, made by hand. A rule copied its first sentence; the model edited the second.

The rule deletes a stray that has no source, and the model borrows `Orla` from the copied sentence.
"""

from core.editing.trace import Trace
from core.text.words import split_words

TEXT = "🚢 Orla sank today. She had no crew."
REASON = "loses <img src=x onerror=alert(1)>"

_WORDS = {word.text: word._asdict() for word in reversed(split_words(TEXT))}
_TOKENS = "sank today stray She had crew Orla . Orla no".split()  # by id


def _step(op, ids, changes=()):
    """`changes` are pairs of an id and a probability."""
    opened = dict(changes) if op == "placeholder" else {}
    words = [{"text": None} if i in opened else _WORDS.get(_TOKENS[i]) for i in ids]
    return {
        "op": op,
        "round": int(op != "start"),
        "tokens": [
            {"id": i, **(w or {"text": _TOKENS[i]})} for i, w in zip(ids, words, strict=True)
        ],
        "changes": [{"id": i, "probability": probability} for i, probability in changes],
    }


CHECKED = Trace(
    model="by-hand",
    heads="rewriter",
    text=TEXT,
    steps=[
        _step("start", range(6)),
        _step("delete", [0, 4, 5], [(1, None), (2, None), (3, 0.8)]),
        _step("placeholder", [6, 0, 7, 8, 4, 9, 5], [(i, None) for i in range(6, 10)]),
        _step("fill", [6, 0, 7, 8, 4, 9, 5], [(6, None), (7, None), (8, 0.6), (9, 0.9)]),
    ],
    summary="Orla sank. Orla had no crew",
    stop_reason="unchanged",
    rounds=2,
    checks=[
        {
            "start": 0,
            "end": 18,
            "drafts": [{"text": REASON, "refused": REASON}, {"text": "", "refused": "is empty"}],
            "copied": True,
        },
        {
            "start": 19,
            "end": len(TEXT),
            "drafts": [
                {"text": "Had no no crew", "score": -6.25, "refused": "is not fluent"},
                {"text": "Orla had no crew", "score": -1.5, "repairs": True},
            ],
        },
    ],
)

# The same edits, all of them the model's.
_STEPS = {"steps": {"__all__": {"changes": {"__all__": {"by_rule"}}}}}
UNCHECKED = Trace(
    **CHECKED.model_dump(exclude=_STEPS) | {"checks": [], "settings": {"check": False}}
)

# The model fills in `no`, and then a rule deletes it in a step of its own.
OVERRULED = Trace(
    model="by-hand",
    text=TEXT,
    steps=[
        _step("start", [4, 5]),
        _step("placeholder", [4, 9, 5], [(9, None)]),
        _step("fill", [4, 9, 5], [(9, 0.9)]),
        _step("delete", [4, 5], [(9, None)]) | {"round": 2, "by_rule": True},
    ],
    summary="had crew",
)
