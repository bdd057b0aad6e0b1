import random
from itertools import pairwise, permutations

import numpy as np
import pytest
import torch
from test_model import ARTICLE, SENTENCES, run, words_of

from core.editing.draft import start_draft
from core.evaluation.figures import summary_figures
from core.inspection.inspection import resume
from core.model.config import EditPath, ModelConfig
from core.model.rewriter.body import Query
from core.model.rewriter.check import NOT_FLUENT
from core.model.rewriter.layout import Layout
from core.model.rewriter.meaning import lost_meaning
from core.model.rewriter.model import GATHERED, group_tokens
from core.model.rewriter.passage import WRITABLE, Item, Passages, is_content, plain
from core.model.rewriter.policy import Decisions, Lane
from core.model.rewriter.routes import best_route
from core.summarizers import catalogue
from core.text.article import read_article
from core.text.detokenize import detokenize
from core.text.english.inflection import inflections
from core.text.words import split_words
from core.training.rewriter import rollin
from core.training.rewriter.alignment import align_target, is_reordered, restore

COMMON = frozenset("jail jails jailed stop stopped stopping try tries tried thief police".split())


@pytest.fixture(scope="module")
def rewriter():
    return catalogue.load("en-rewrite")


def passage_of(text, number=0):
    article, _ = read_article(text, "en")
    return Passages(article.words, article.sentences, COMMON).of(number)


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
    assert is_reordered(passage, target) and draft_of(passage, "A judge freed the thief.") is None
    target = draft_of(passage, "Judge jailed thief.")
    assert said(restore(passage, target, COMMON)) == "a judge jailed the thief ."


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
    links, gains, cost = 2 * rng.normal(size=(2, 5, 5)), rng.normal(size=3), rng.random()

    def score(order):
        route, total = [0, *(i + 1 for i in order), 4], gains[list(order)].sum()
        for step, (a, b) in enumerate(pairwise(route), 1):
            row = links[int(1 in route[:step]), a]
            total += row[b] - np.logaddexp.reduce(np.delete(row, route[:step])) - cost * (b < a)
        return total

    every = [order for size in range(4) for order in permutations(range(3), size)]
    assert tuple(best_route(links, gains, cost).order) == max(every, key=score)


@pytest.mark.parametrize(
    ("source", "draft", "reason"),
    [
        ("The crew did not reach the harbour.", "The crew did reach the harbour.", "negation"),
        ("He repaid most of the large grant.", "He repaid the large grant.", "bound"),
        ("Up to 40 boats were lost there.", "40 boats were lost.", "bound"),
        ("The town could lose its boat.", "The town will lose its boat.", "doubt"),
        ('She called it "a sad day" again.', 'She called it "a sad day.', "quotation"),
        ("The boat was sound, its owner said.", "The boat was sound.", "who made"),
        ("Rivals claim the boat was stolen.", "The boat was stolen.", "who made"),
        ("The boat sank in the bay.", "The boat sank in the bay", "no end"),
        ("The boat sank at noon, far out.", "The boat sank at noon,.", "stray mark"),
        ('It was "a sad day," in all.', 'It was "a sad day,".', "stray mark"),
        ('She told them "go home!"', 'She told them "go home!".', "stray mark"),
        ("The oldest boat in the bay sank.", "The oldest boat in the bay.", "no main verb"),
        ("The crew was then told to wait.", "The crew told to wait.", "passive"),
        ("I was a sailor for years.", "He was a sailor for years.", "one person for another"),
        ("After Oké came, I asked about it.", "Oké asked about it.", "one person for another"),
        ("As many as 40 boats were lost.", "40 boats were lost.", "bound"),
        ('"Never," Ana Oké told the town paper.', "Ana Oké told the town paper.", "a speaker"),
        ("She was fond of Oké when she was six.", "Oké when she was six.", "no main verb"),
        ("Then she was six and had a boat.", "When she was six and had a boat.", "no main clause"),
        ("It does not mean that the boat is lost.", "The boat is lost.", "negation"),
        ("The yard announced a new boat today.", "Announced a new boat today.", "no "),
        ("The boat is lost, Ana Oké said.", "The boat is lost, Ana Oké.", "who made"),
        ("The boat is lost, Ana Oké announced.", "The boat is lost, Ana Oké.", "without a verb"),
        ("Ana Oké and Tom Ide were at sea.", "Ana Oké were at sea.", "half of its subject"),
        ("Of the 40 boats, nine were lost.", "The 40 boats, nine were lost.", "opening “of”"),
        ("The crew went back to the port.", "The crew went back to.", "breaks off"),
        ("She has a boat, a net and a dog.", "She has a boat, a net.", "list without"),
        ("Oké met the former mayor today.", "Oké met the mayor today.", "loses “former”"),
        ("Waves broke the town's wall at noon.", "Waves broke the town's at noon.", "owner"),
        ("Oké has won after a fight with rivals.", "Oké has won with rivals.", "two clauses"),
        ("Oké, a sailor, has a rival at sea.", "Oké is a rival at sea.", "verb that its source"),
        ("Oké insists the boat was sound.", "Oké says the boat was sound.", None),
        ("The boat, which was old, sank at noon.", "The boat sank at noon.", None),
        ("The boat was sound, its owner said.", "Its owner says the boat was sound.", None),
        ("The boat sank at noon, but nobody drowned.", "The boat sank at noon.", None),
        ("The boat sank at noon and Oké said it was old.", "The boat sank at noon.", None),
    ],
)
def test_the_rules_of_the_check(source, draft, reason):
    passage = passage_of(source)
    found = lost_meaning(passage, draft_of(passage, draft))
    assert found is None if reason is None else reason in found


def test_the_judge_tells_a_sentence_from_a_broken_one(rewriter):
    drafts = ["The council will discuss an emergency grant.", "The council an emergency at Friday."]
    sound, broken = rewriter.model.judge.scores([SENTENCES[6]] * 2, drafts)
    assert broken < rewriter.config.min_fluency < sound


def test_an_opening_word_loses_its_capital_unless_it_is_a_name():
    for text, spelled in [
        ("Thieves fled, Oké said.", "thieves"),
        ("New Quay won, Oké said.", "New"),
    ]:
        article, _ = read_article(text, "en")
        draft = [*article.copies([len(article) - 3]), ("says", None), *article.copies([0])]
        assert detokenize(article, draft, {"thieves", "new"}) == f"Oké says {spelled}"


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
    query = Query(0, 0, False, (passages[0].copy(2), Item(None), passages[0].copy(5)))
    longer = Query(1, 1, True, tuple(map(passages[1].copy, passages[1].sentence)))
    with torch.no_grad():
        [alone] = network(network.body.read(passages[:1]), [query])
        _, batched = network(network.body.read(passages), [longer, query])
    assert torch.allclose(alone.nodes, batched.nodes, atol=1e-3)


def test_it_writes_only_function_words_and_forms(rewriter):
    trace = run(rewriter, check=False, words=120)
    written = {t.text for step in trace.steps for t in step.tokens if t.text and t.start is None}
    words = [plain(word.text) for word in split_words(ARTICLE)]
    forms = {form for word in words for form in inflections(word, rewriter.model.common)}
    assert written <= {*WRITABLE, *forms} and not trace.checks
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


def test_when_every_path_is_refused_a_rule_copies_and_the_trace_says_so(rewriter, monkeypatch):
    monkeypatch.setattr(rewriter.config, "min_fluency", 1)
    monkeypatch.setattr(rewriter.config, "paths", rewriter.config.paths[:1])
    monkeypatch.setattr("core.model.rewriter.check.lost_meaning", lambda *_: None)
    trace = run(rewriter, keywords="Volunteers carrying radios hall")
    [check] = trace.checks
    assert trace.summary == SENTENCES[5] == ARTICLE[check.start : check.end] and check.copied
    assert check.drafts[0].refused == NOT_FLUENT and check.drafts[0].score < 0
    assert all(change.probability is None for step in trace.steps for change in step.changes)


def refuse_first_drafts(monkeypatch):
    """Each sentence's first draft fails the check, and any other passes."""
    first = {}

    def lost(passage, items):
        return "is the first" if first.setdefault(id(passage), items) == items else None

    monkeypatch.setattr("core.model.rewriter.check.lost_meaning", lost)


@pytest.fixture
def repairing(rewriter, monkeypatch):
    """A path that keeps little, and then one that repairs and is eager to insert."""
    style = rewriter.config.paths[0].style
    repair = EditPath(style=style, repairs=True, keep_bias=9, insert_bias=6)
    monkeypatch.setattr(rewriter.config, "paths", [EditPath(style=style), repair])
    monkeypatch.setattr(rewriter.config, "min_fluency", -1000)
    refuse_first_drafts(monkeypatch)
    return rewriter


def test_a_repair_goes_on_from_the_refused_draft(repairing):
    trace = run(repairing, keywords="Volunteers carrying radios hall")
    [[refused, repaired]] = [check.drafts for check in trace.checks]
    assert refused.refused and not refused.repairs and repaired.repairs and not repaired.refused
    fills = [plain("".join(words_of(step))) for step in trace.steps if step.op == "fill"]
    assert plain(refused.text.replace(" ", "")) in fills[:-1] and trace.summary == repaired.text
    assert all(c.probability is not None for s in trace.steps if s.op == "fill" for c in s.changes)
    assert summary_figures(trace)["repairs"] == 1


@pytest.mark.parametrize("max_rounds", range(1, 6))
def test_repairs_keep_to_the_rounds_allowed_and_the_summary_to_the_check(repairing, max_rounds):
    trace = run(repairing, max_rounds=max_rounds)
    assert trace.rounds <= max_rounds and trace.checks
    for check in trace.checks:
        last = check.drafts[-1]
        assert check.copied == bool(last.refused) and (check.copied or last.text in trace.summary)


def test_the_first_path_cannot_repair():
    with pytest.raises(ValueError, match="no refused draft"):
        ModelConfig(heads="rewriter", styles=["a"], paths=[{"style": "a", "repairs": True}])


def test_a_rule_s_gathering_of_sentences_is_noted(rewriter):
    assert GATHERED in run(rewriter, start="shuffled", max_rounds=1, check=False).notes


def test_an_unchecked_run_is_resumed_unchecked(rewriter):
    trace = run(rewriter, check=False, words=20)
    resumed = resume(rewriter, trace, trace.steps[0].tokens)
    assert resumed.summary == trace.summary and not resumed.checks


def test_a_path_that_weighs_scores_keeps_the_keywords_that_score_best(rewriter):
    network, passage = rewriter.model.rewriter, passage_of(SENTENCES[5])
    items = tuple(passage.copy(at) for at in passage.sentence if is_content(passage.words[at]))
    scores = [0.5 if i < 5 else -0.5 for i in range(len(items))]
    lane = Lane(0, EditPath(style="", score_weight=100), 0, items, scores)
    with torch.no_grad():
        decisions = Decisions(network, network.body.read([passage]))
        route, _ = decisions.route(decisions.decode([lane.query(items)])[0], lane)
    assert sorted(route.order) == list(range(5))
