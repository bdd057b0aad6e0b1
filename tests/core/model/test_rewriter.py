import random
from itertools import pairwise, permutations

import numpy as np
import pytest
import torch
from test_model import ARTICLE, SENTENCES, run, words_of
from trace_checks import assert_true_trace

from core.editing.draft import start_draft
from core.editing.loop import refine_batch
from core.evaluation.figures import summary_figures
from core.inspection.inspection import resume
from core.model.rewriter.body import Query
from core.model.rewriter.check import NO_STOP, REASONS
from core.model.rewriter.layout import Layout
from core.model.rewriter.model import FORCED, GATHERED, group_tokens
from core.model.rewriter.passage import Item, Passages
from core.model.rewriter.policy import Decoder, RewriterPolicy, Steering
from core.model.rewriter.routes import LENGTH_BIAS, best_route, steered_route
from core.summarizers import catalogue
from core.summarizers.base import Settings
from core.text.article import read_article
from core.text.english.inflection import inflections
from core.text.english.lexicon import is_content
from core.text.language import WORDING
from core.text.wording import plain
from core.text.words import split_words
from core.training.rewriter import rollin
from core.training.rewriter.alignment import align_target

COMMON = frozenset("jail jails jailed stop stopped stopping try tries tried thief police".split())


@pytest.fixture(scope="module")
def rewriter():
    return catalogue.load("en-rewrite")


def passage_of(text, number=0):
    article, _ = read_article(text, "en")
    return Passages(article.words, article.sentences, WORDING["en"], COMMON).of(number)


def draft_of(passage, text):
    return align_target(passage, [plain(word.text) for word in split_words(text)])


def said(items):
    return " ".join(item.word for item in items)


def test_a_word_s_forms_are_known_words():
    assert inflections("jailed", COMMON) == ["jail", "jails"]
    assert inflections("stopping", COMMON) == ["stop", "stopped"]
    assert inflections("tries", COMMON) == ["try", "tried"] and not inflections("oké", COMMON)


def test_a_pronoun_s_passage_has_the_names_and_the_sentence_before():
    text = "Judge Ada Vane sat in Skerrow. Vane heard a thief. She jailed him. The town slept."
    assert " ".join(passage_of(text, 2).words).endswith("vane heard a thief . she jailed him .")
    assert {"ada", "skerrow"} <= set(passage_of(text, 2).words)
    assert "thief" not in passage_of(text, 3).words
    assert set(passage_of(text, 2).forms) == {"jail", "jails"}


def test_a_target_is_aligned_or_refused():
    passage = passage_of("A judge jailed the thief in the old town, police said.")
    target = draft_of(passage, "Police say judge jails thief in town.")
    assert [item.at for item in target] == [10, -1, 1, 2, 4, 5, 8, 12]
    assert draft_of(passage, "A judge freed the thief.") is None


@pytest.mark.parametrize("seed", range(30))
def test_following_the_labels_reaches_the_target_from_any_roll_in(seed):
    rng, passage = random.Random(seed), passage_of(SENTENCES[3])
    target = draft_of(passage, "Until a boat arrives, crews are told to stay within two miles.")
    draft = rng.choice([rollin.start, rollin.nearly_finished])(passage, target, rng)
    places = sorted(place for place in rollin.match(draft, target) if place is not None)
    labels = rollin.slot_labels(Layout(passage, tuple(target[j] for j in places)), places, target)
    missing = np.diff([-1, *places, len(target)]) - 1
    assert len(set(places)) == len(places)
    assert all(min(row) < 0 or sum(row) == n for row, n in zip(labels, missing, strict=True))
    kept = [(j, item) for j, item in zip(rollin.match(draft, target), draft, strict=True) if j]
    assert all(target[j].word == item.word for j, item in kept)


@pytest.mark.parametrize("seed", range(20))
def test_the_search_finds_the_best_of_all_routes(seed):
    rng = np.random.default_rng(seed)
    links, gains = 2 * rng.normal(size=(2, 5, 5)), rng.normal(size=3)

    def score(order):
        route, total = [0, *(i + 1 for i in order), 4], gains[list(order)].sum()
        for step, (a, b) in enumerate(pairwise(route), 1):
            row = links[int(1 in route[:step]), a]
            total += row[b] - np.logaddexp.reduce(np.delete(row, route[:step]))
        return total

    every = [order for size in range(4) for order in permutations(range(3), size)]
    assert tuple(best_route(links, gains).order) == max(every, key=score)


@pytest.mark.parametrize("seed", range(30))
def test_gains_choose_which_tokens_stay_and_never_their_order(seed):
    rng = np.random.default_rng(seed)
    links, gains = 3 * rng.normal(size=(2, 9, 9)), 3 * rng.normal(size=7)
    gains[needed := rng.integers(7)] = FORCED
    own = best_route(links, np.full(7, LENGTH_BIAS)).order
    order = steered_route(links, gains).order
    assert needed in order and len(set(order)) == len(order)
    assert [i for i in order if i in own] == [i for i in own if i in order]
    unmoved = steered_route(links, gains, may_move=False).order
    assert needed in unmoved and unmoved == sorted(unmoved)


@pytest.mark.parametrize(
    ("text", "spelled"),
    [
        ("Thieves fled", "thieves"),
        ("Cartilage heals, as cartilage does", "cartilage"),
        ("Bumblebees can count", "bumblebees"),
        ("Sodium-ion cells last", "sodium-ion"),
        ("Spacewalking is hard", "spacewalking"),
        ("New Quay won", "New"),
        ("Voltmark won", "Voltmark"),
        ("Voltmark’s van won", "Voltmark’s"),
        ("Americans won", "Americans"),
        ("Stebbings won, with Stebbings's van", "Stebbings"),
    ],
)
def test_an_opening_word_loses_its_capital_unless_it_is_a_name(rewriter, text, spelled):
    article, _ = read_article(f"{text}, Oké said.", "en")
    draft = [*article.copies([len(article) - 3]), ("says", None), *article.copies([0])]
    assert rewriter.model.spell(article, draft) == f"Oké says {spelled}"


def test_strays_join_a_neighbour_and_mixed_sentences_are_gathered():
    article, _ = read_article(
        "Boats left port early. Crews ate hot soup. Gulls cried all day.", "en"
    )

    def groups(*positions):
        return group_tokens(article, start_draft(("w", position) for position in positions))

    assert list(groups(5, 6, 7, 10, None, 0, 1, 2).items()) == [
        (1, [0, 1, 2, 3, 4]),
        (0, [5, 6, 7]),
    ]
    assert list(groups(5, 0, 6, 1, 7, 2).items()) == [(0, [1, 3, 5]), (1, [0, 2, 4])]
    assert groups(None) == {}


def test_a_draft_is_read_alike_alone_and_in_a_batch(rewriter):
    network = rewriter.model.rewriter
    passages = [passage_of(SENTENCES[i]) for i in (2, 0)]
    query = Query(0, False, (passages[0].copy(2), Item(None), passages[0].copy(5)))
    longer = Query(1, True, tuple(map(passages[1].copy, passages[1].sentence)))
    with torch.no_grad():
        [alone] = network(network.body.read(passages[:1]), [query])
        _, batched = network(network.body.read(passages), [longer, query])
    assert torch.allclose(alone.nodes, batched.nodes, atol=1e-3)


def test_it_writes_only_function_words_and_forms(rewriter):
    trace = run(rewriter, check=False, words=120)
    written = {t.text for step in trace.steps for t in step.tokens if t.text and t.start is None}
    words = [plain(word.text) for word in split_words(ARTICLE)]
    forms = {form for word in words for form in inflections(word, rewriter.model.common)}
    assert written <= {*WORDING["en"].writable, *forms} and not trace.checks
    changes = [change for s in trace.steps if s.op in ("delete", "fill") for change in s.changes]
    assert changes and all(change.probability is not None for change in changes)


def test_the_summary_is_the_drafts_that_passed(rewriter):
    trace = run(rewriter)
    assert all(is_content(plain(word)) for word in words_of(trace.steps[0]))
    for check in trace.checks:
        *earlier, last = check.drafts
        assert all(draft.refused for draft in earlier) and check.copied == bool(last.refused)
        assert check.copied or last.text in trace.summary
    assert len(trace.checks) > 1


def judged_by(monkeypatch, rewriter, verdict):
    """The critic's probability of "ok" is `verdict` of the draft's words."""

    def judge(source, draft):
        return {"ok": verdict(draft), "broken": 0.2, "false": 0.1}

    monkeypatch.setattr(rewriter.model.critic(), "judge", judge)


def test_when_every_draft_is_refused_a_rule_copies_and_the_trace_says_so(rewriter, monkeypatch):
    judged_by(monkeypatch, rewriter, lambda _: 0.25)
    text = "The harbour wall, which is old, gave way on Monday night, the police said."
    trace = rewriter.summarize(text, Settings(words=20))
    assert_true_trace(trace)
    [check] = trace.checks
    assert check.copied and trace.summary == text[check.start : check.end] == text
    assert (check.drafts[0].refused, check.drafts[0].probability) == (REASONS["broken"], 0.25)
    changes = [change for step in trace.steps for change in step.changes]
    assert all(change.by_rule and change.probability is None for change in changes)
    assert not any(trace.edit_counts().values()) and trace.edit_counts(by_rule=True)["inserted"]
    assert summary_figures(trace)["finished"] == 100 and not summary_figures(trace)["inserted"]


def test_a_refused_sentence_is_edited_again_unsteered(rewriter, monkeypatch):
    text = "The old harbour wall gave way in the storm on Monday night, police said."
    monkeypatch.setattr(rewriter.config, "keep_bias", -3)
    unchecked = rewriter.summarize(text, Settings(words=20, check=False)).summary
    judged_by(monkeypatch, rewriter, lambda draft: len(draft) >= len(split_words(unchecked)))
    trace = rewriter.summarize(text, Settings(words=20))
    assert_true_trace(trace)
    [[refused, passed]] = [check.drafts for check in trace.checks]
    assert refused.refused and not passed.refused and not trace.edited_by_rule()
    assert trace.summary == passed.text == unchecked


@pytest.mark.parametrize("max_rounds", range(1, 4))
@pytest.mark.parametrize("start", ["keywords", "shuffled"])
def test_copied_and_edited_sentences_share_one_true_trace(rewriter, monkeypatch, max_rounds, start):
    judged_by(monkeypatch, rewriter, lambda draft: "storm" not in draft)
    trace = run(rewriter, max_rounds=max_rounds, start=start, words=80)
    assert trace.rounds <= max_rounds and len(trace.checks) > 1
    for check in trace.checks:
        last = check.drafts[-1]
        assert check.copied == bool(last.refused) and (check.copied or last.text in trace.summary)
    fills = [change for step in trace.steps if step.op == "fill" for change in step.changes]
    assert all(change.by_rule == (change.probability is None) for change in fills)


def test_a_rule_s_gathering_of_sentences_is_noted(rewriter):
    trace = run(rewriter, start="shuffled", max_rounds=1, check=False)
    assert GATHERED in trace.notes and trace.edit_counts()["moved"]


def test_an_unchecked_run_is_resumed_unchecked(rewriter):
    trace = run(rewriter, check=False, words=20)
    resumed = resume(rewriter, trace, trace.steps[0].tokens)
    assert resumed.summary == trace.summary and not resumed.checks


def test_a_word_with_a_great_gain_is_kept_in_every_round(rewriter):
    passage = passage_of("Edith Marsh, a retired baker, won the chess cup on Sunday night.")
    keywords = [passage.copy(at) for at in passage.sentence if is_content(passage.words[at])]
    draft, needed = start_draft(map(passage.content, keywords)), passage.words.index("baker")
    network = rewriter.model.rewriter
    with torch.no_grad():
        steerings = [Steering(0, 0), Steering(0, 0, gains={needed: FORCED})]
        policy = RewriterPolicy(Decoder(network, network.body.read([passage])), steerings)
        free, held = refine_batch([draft, draft], policy)
    assert needed not in [token.source for token in free.draft]
    assert all(needed in [token.source for token in edit.draft] for edit in held.history)


@pytest.mark.parametrize("seed", range(20))
def test_a_fuller_target_only_gains_a_run_of_its_source(seed):
    passage = passage_of("Edith Marsh, a retired baker, won the cup on Sunday, officials said.")
    target = draft_of(passage, "Edith Marsh won the cup.")
    longer = rollin.fuller(passage, target, random.Random(seed))
    assert said(longer) in [
        "edith marsh , a retired baker , won the cup .",
        "edith marsh won the cup on sunday , officials said .",
    ]


def test_a_draft_is_held_against_the_names_that_it_borrows():
    passage = passage_of("Judge Ada Vane sat in Skerrow. Vane heard a thief. She jailed him.", 2)
    assert passage.support(["she", "jails", "him"]) == "she jailed him .".split()
    assert "ada" in passage.support(["ada", "jailed", "him"])


def test_a_sentence_that_ends_on_an_abbreviation_keeps_a_stop_before_the_next(
    rewriter, monkeypatch
):
    judged_by(monkeypatch, rewriter, lambda _: 1)
    text = "Both engines of the ferry failed shortly after 9 p.m. Winds pushed it onto a sandbank."
    trace = rewriter.summarize(text, Settings(words=30, ban="p.m."))
    drafts = [draft for check in trace.checks for draft in check.drafts]
    assert all(draft.text.endswith(".") or draft.refused == NO_STOP for draft in drafts)
    assert ". Winds" in rewriter.summarize(text, Settings(words=30)).summary
