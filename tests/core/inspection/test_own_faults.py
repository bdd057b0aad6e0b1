"""The flags for what an editor does wrong when it shortens, and blame on Korean compounds."""

from functools import partial
from types import SimpleNamespace

import pytest

from core.editing.trace import Trace
from core.inspection.blame import assign_blame
from core.inspection.flags import find_flags
from core.metrics.faithfulness import Claim, judge_claims
from core.recent import forget_texts

TEXT = """By Ana Ide
Updated 4 May 2031, 09:10
ELMFORD (WNA) - A cargo firm closes its depot in the town of Skerrow on Friday after forty years.
Manager Duncan Reay told staff about the plan in a letter on Monday.
Reay has run the depot since it opened.
He blamed the rising price of fuel.
The council will buy the site if the government pays half of the cost.
The firm hid its losses for years, critics claimed.
When the drivers heard the news on the radio, they blocked the gate.
"We gave this place everything," said driver Mia Holt.
The depot, which was built in 1991, employs ninety people.
Repairs to the roof could cost two million pounds.
Scroll down for video.
Holt and her brother are moving to the coast."""
KOREAN = """해솔시는 낡은 시립도서관을 내년 봄에 헐고 새로 짓는다.
시의회가 예산을 승인하면 공사는 3월에 시작된다.
시민단체는 시장이 공사비를 부풀렸다고 주장했다.
국립산림과학원은 토양산성화를 조사했다."""


def flagged(summary, text=TEXT):
    flags, _ = find_flags(text, summary, claims=judge_claims(text, summary))
    return [(flag.kind, summary[flag.start : flag.end]) for flag in flags]


@pytest.mark.parametrize(
    ("summary", "kind", "span"),
    [
        ("A cargo firm closes close its depot.", "repetition", "close"),
        ("Reay has run the depot since it opened.", "missing_introduction", "Reay"),
        ("He blamed the rising price of fuel.", "missing_introduction", "He"),
        ("ELMFORD (WNA) - A cargo firm closes its depot.", "furniture", "ELMFORD (WNA"),
        ("A cargo firm closes its depot. Scroll down for video.", "furniture", "Scroll down"),
    ],
)
def test_a_fault_is_named_on_its_words(summary, kind, span):
    assert (kind, span) in flagged(summary)


FAULTY = [
    ("Has run the depot since it opened.", "ungrammatical"),
    ("Mia Holt are moving to the coast.", "ungrammatical"),
    ("When the drivers heard the news.", "ungrammatical"),
    ('"We gave this place everything.', "ungrammatical"),
    ("Manager Duncan Reay told staff about the plan letter", "ungrammatical"),
    ("The depot was built in 1991, employs ninety people.", "ungrammatical"),
    ("A cargo firm closes its depot in", "ungrammatical"),
    ("He blamed the rising price of the.", "ungrammatical"),
    ("The council will buy the site.", "changed_meaning"),
    ("The firm hid its losses.", "changed_meaning"),
    ("Repairs to the roof cost two million pounds.", "changed_meaning"),
    ("He blamed the falling price of fuel.", "changed_meaning"),
]
SOUND = [
    "A cargo firm closes its depot in Skerrow. Manager Duncan Reay told staff about the plan.",
    "Manager Duncan Reay told staff on Monday. He blamed the rising price of fuel.",
    "Critics claimed the firm hid its losses.",
    "The council will buy the site if the government pays half.",
    "Repairs could cost two million pounds.",
    "The depot employs ninety people.",
    "Cargo firm closes depot after forty years",
]


def test_the_critic_names_most_faulty_sentences_and_never_their_neighbour():
    named = 0
    for sentence, kind in FAULTY:
        found = flagged(f"The depot employs ninety people.\n{sentence}")
        assert all(span in sentence for _, span in found)
        named += (kind, sentence.strip('".')) in found
    assert named >= len(FAULTY) - 2


def test_most_sound_shortenings_get_no_flag():
    found = [kind for summary in SOUND for kind, _ in flagged(summary)]
    assert len(found) <= 2 and set(found) <= {"ungrammatical", "changed_meaning"}


@pytest.mark.parametrize(("first", "flags"), [(1, ["company"]), (0, [])])
def test_in_a_long_summary_a_description_needs_its_introduction(first, flags):
    sentences = [
        "Elm Lines will sell its oldest ferry to a museum in the spring.",
        "Rain is forecast for most of next week.",
        "The company wants much higher fares on every route from May.",
        "Islanders have crossed on wooden boats for well over two hundred years.",
        "Winter storms often stop all sailings for several days at a time.",
    ]
    found = flagged(" ".join([*sentences[first:1], *sentences[2:]]), " ".join(sentences))
    assert found == [("missing_introduction", word) for word in flags]


def test_korean_is_judged_by_its_own_critic_and_a_note_says_if_there_is_none(monkeypatch, tmp_path):
    summary, source, asked = "공사는 3월에 시작된다.", KOREAN.splitlines()[1], []
    passage = KOREAN.index(source), KOREAN.index(source) + len(source)
    claims = [Claim(start=0, end=len(summary), score=100, supported=True, passages=[passage])]

    def judge(name, *pair):
        asked.append((name, *map(" ".join, pair)))
        return {"ok": 0.01, "broken": 0.09, "false": 0.9}

    def load(name):
        return SimpleNamespace(judge=partial(judge, name))

    monkeypatch.setattr("core.inspection.flags.critic.CHECKPOINTS", tmp_path)
    monkeypatch.setattr("core.model.critic.load_critic", load)
    note = "Grammar and meaning were not checked. There is no checkpoint ko-critic."
    assert find_flags(KOREAN, summary, claims=claims) == ([], [note])
    (tmp_path / "ko-critic").mkdir()
    [flag], notes = find_flags(KOREAN, summary, claims=claims)
    forget_texts()
    assert (flag.kind, notes) == ("changed_meaning", [])
    assert asked == [("ko-critic", source.replace(".", " ."), summary.replace(".", " ."))]


def test_korean_blame_matches_a_compound_with_its_parts():
    words = KOREAN.splitlines()[-1].removesuffix(".").split()
    spans = [(KOREAN.index(word), KOREAN.index(word) + len(word)) for word in words]
    tokens = [
        {"id": i, "text": KOREAN[start:end], "start": start, "end": end}
        for i, (start, end) in enumerate(spans)
    ]
    steps = [{"op": "start", "round": 0, "tokens": tokens}]
    trace = Trace(model="ko-base", text=KOREAN, summary=" ".join(words), steps=steps)
    blame = assign_blame(trace, "국립 산림 과학원, 토양 산성화 조사")
    assert (blame.words, blame.matched) == ([], 6)
