"""The shipped critic, on faults that it has not been trained on."""

import pytest

from core.model.critic import load_critic
from core.training.rewriter.pairs import plain_words

FAULTY = [
    ("The crew did not reach the harbour.", "The crew did reach the harbour."),
    ("He repaid most of the large grant.", "He repaid the large grant."),
    ("Up to 40 boats were lost there.", "40 boats were lost."),
    ("The town could lose its boat.", "The town will lose its boat."),
    ('She called it "a sad day" again.', 'She called it "a sad day.'),
    ("The boat was sound, its owner said.", "The boat was sound."),
    ("Rivals claim the boat was stolen.", "The boat was stolen."),
    ("The oldest boat in the bay sank.", "The oldest boat in the bay."),
    ("The crew was then told to wait.", "The crew told to wait."),
    ("I was a sailor for years.", "He was a sailor for years."),
    ("After Oké came, I asked about it.", "Oké asked about it."),
    ("As many as 40 boats were lost.", "40 boats were lost."),
    ('"Never," Ana Oké told the town paper.', "Ana Oké told the town paper."),
    ("She was fond of Oké when she was six.", "Oké when she was six."),
    ("Then she was six and had a boat.", "When she was six and had a boat."),
    ("It does not mean that the boat is lost.", "The boat is lost."),
    ("The yard announced a new boat today.", "Announced a new boat today."),
    ("The boat is lost, Ana Oké said.", "The boat is lost, Ana Oké."),
    ("The boat is lost, Ana Oké announced.", "The boat is lost, Ana Oké."),
    ("Ana Oké and Tom Ide were at sea.", "Ana Oké were at sea."),
    ("Of the 40 boats, nine were lost.", "The 40 boats, nine were lost."),
    ("The crew went back to the port.", "The crew went back to."),
    ("She has a boat, a net and a dog.", "She has a boat, a net."),
    ("Oké met the former mayor today.", "Oké met the mayor today."),
    ("Waves broke the town's wall at noon.", "Waves broke the town's at noon."),
    ("Oké has won after a fight with rivals.", "Oké has won with rivals."),
    ("Oké, a sailor, has a rival at sea.", "Oké is a rival at sea."),
]
SOUND = [
    ("Oké insists the boat was sound.", "Oké says the boat was sound."),
    ("The boat, which was old, sank at noon.", "The boat sank at noon."),
    ("The boat was sound, its owner said.", "Its owner says the boat was sound."),
    ("The boat sank at noon, but nobody drowned.", "The boat sank at noon."),
    ("The boat sank at noon and Oké said it was old.", "The boat sank at noon."),
]


def judged(pairs):
    return [load_critic("en-critic").judge(*map(plain_words, pair)) for pair in pairs]


def passes(pairs):
    return [labels["ok"] >= load_critic("en-critic").config.threshold for labels in judged(pairs)]


def test_it_refuses_most_faulty_drafts_and_passes_most_sound_ones():
    assert sum(passes(FAULTY)) <= len(FAULTY) / 4
    assert sum(passes(SOUND)) >= len(SOUND) - 1


def test_it_tells_a_false_draft_from_a_broken_one():
    source = "The crew did not reach the harbour before the storm."
    drafts = ["The crew did reach the harbour before the storm.", "The crew the harbour before."]
    found = judged([(source, draft) for draft in drafts])
    assert [max(labels, key=labels.get) for labels in found] == ["false", "broken"]


def test_a_draft_is_judged_alike_alone_and_in_a_batch():
    long = ("boat " * 900, "boat " * 600)
    critic = load_critic("en-critic")
    batch = [critic.read(*map(plain_words, pair)) for pair in (long, SOUND[0], ("", ""))]
    alone = list(judged(SOUND[:1])[0].values())
    assert critic(batch)[1].softmax(0).tolist() == pytest.approx(alone, abs=1e-4)


def test_the_marks_show_where_a_draft_was_cut():
    pieces = load_critic("en-critic").read("the old boat sank".split(), "the boat sank".split())
    assert pieces.marks.tolist() == [0, 2, 0, 1, 2, 2, 5, 4, 5, 5]
