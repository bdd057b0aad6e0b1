"""A page, or a text copied from one, gives the same prose as the article alone."""

import random
import textwrap

import pytest
from test_boilerplate import KOREAN, PROSE, sentences

from core.text.genre import detect_genre
from core.text.markup import MAX_ASIDE, plain_text

MORE = [
    "Fishing crews have asked for the work to wait until the herring season is over.",
    "The board says that a later start would run into the storms of the autumn.",
    "A public meeting on the plan will be held in the town hall next week.",
]
ALL = PROSE + MORE
TEXT = " ".join(ALL)
BLURB = "<p>The Elm Courier has been owned by its readers since 1950, and prints every day.</p>"


def page(prose=ALL, above="", within="", below="", classes="story"):
    paragraphs = "".join(f"<p>{sentence}</p>" for sentence in prose)
    article = f'<article class="{classes}"><h1>Dredge it?</h1>{within}{paragraphs}</article>'
    return f"<!doctype html><html><body>{above}{article}{below}</body></html>"


@pytest.mark.parametrize(
    "around",
    [
        {"above": "<header><p>Your tide table is set to Port Elm today.</p></header>"},
        {"above": f"<div>{BLURB}</div>"},
        {"below": f"<div>{BLURB}</div>", "classes": "post tag-credit-cards category-ads"},
        {"below": f'<div id="comments">{BLURB * 5}</div>'},
        {"within": '<div class="caption">A dredger lies at the north quay in March.</div>'},
        {"within": "<p>All you need to know about the mud.</p><div class=byline>By Ana Ide</div>"},
    ],
)
@pytest.mark.parametrize("prose", [ALL, KOREAN + [f"또 {s}" for s in KOREAN]], ids=["en", "ko"])
def test_the_page_around_an_article_is_shown_but_not_read(around, prose):
    assert sentences(page(prose, **around)) == prose
    assert len(plain_text(page(prose, **around))) > len(plain_text(page(prose))) + 30


def test_a_pages_menus_cannot_make_its_article_too_long():
    menu = "".join(f"<li><a href=/{i}>{'Tides and weather ' * 9}</a></li>" for i in range(700))
    assert len(text := plain_text(page(above=f"<nav><ul>{menu}</ul></nav>"))) < MAX_ASIDE + 1000
    assert sentences(text) == ALL


def test_a_page_that_is_filed_under_opinion_is_one():
    link = '<link rel="canonical" href="https://example.org/{}/dredge">'
    assert detect_genre(plain_text(page(above=link.format("opinion")))) == "opinion"
    assert detect_genre(plain_text(page(above=link.format("opinion-polls")))) is None


@pytest.mark.parametrize(
    "unseen",
    [
        *(f"<{tag}>not</{tag}>" for tag in ["del", "s", "strike"]),
        '<span style="text-decoration: line-through">not</span>',
        '<span style="color: red; DISPLAY:none">not</span>',
        '<span class="gone">not</span>',
        '<em class="cut">not</em>',
        '<span id="old">not</span>',
        '<span class="spoken">not</span>',
        *(f'<span style="{s}">not</span>' for s in ["opacity: 0", "font-size:0px", "left:-9999px"]),
        "<span hidden>not</span>",
        '<span role="tooltip">not</span>',
        "<span><a>Ana Ide</a><a>Port to shut</a> <a>Fares to rise</a></span>",
    ],
)
def test_what_a_reader_cannot_see_is_no_text(unseen):
    sheet = "<style>.gone, .tab {display: none} .tab.on {display: inline}"
    sheet += " em.cut, b.wide, #old {display: none} .spoken {clip: rect(0, 0, 0, 0)}"
    sheet += " @media print { .wide {display: none} }</style>"
    marked = f'will {unseen} <span class="tab on">dredge</span> <span class="wide">the</span>'
    assert sentences(page(above=sheet).replace("will dredge the", marked)) == ALL


def test_text_that_fades_in_or_is_only_pale_is_read():
    pale = page().replace("dredge the", '<span style="opacity: 0.6">dredge</span> the')
    assert sentences(pale.replace("<p>", '<p style="opacity: 0">')) == ALL


@pytest.mark.parametrize(
    "struck", ["n\u0336o\u0336t\u0336", "~~not~~", "<del>not</del>", "<s>not</s>"]
)
@pytest.mark.parametrize("heading", ["", "# Dredging\n\n"], ids=["plain", "markdown"])
def test_struck_text_in_a_text(struck, heading):
    marked = TEXT.replace("will dredge", f"will {struck} dredge").replace("May,", f"May {struck},")
    assert sentences(heading + marked) == ALL


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ("<p>It is 4 × 10<sup>6</sup> m<sup>3</sup>.</p>", "It is 4 × 10⁶ m³."),
        ('<p>It is 10<span style="vertical-align: super">6</span>.</p>', "It is 10⁶."),
        ("It is 10<sup>-3</sup> on the 4<sup>th</sup>.", "It is 10⁻³ on the 4th."),
        ("It rose in 2019<sup>3</sup>.", "It rose in 2019[3]."),
        ("Elm&#39;s Docks &amp;amp; Quays", "Elm's Docks & Quays"),
        ("It was sold to Oke Bros.. They shut it.", "It was sold to Oke Bros. They shut it."),
        ("It shut on Monday.Crews left.", "It shut on Monday. Crews left."),
        ("문을 닫았다.그리고 떠났다.", "문을 닫았다. 그리고 떠났다."),
        ("A\nfter the storm it shut.", "After the storm it shut."),
        ("A\nstorm shut it.", "A storm shut it."),
        ("See a.org/?a=1&copy=2, R&D; use pandas.DataFrame or Elm.Com now...", None),
        ("<s>It sank.</s> <s>It rose.</s>", None),
        ("좋아요~~ 정말~~ 3~~5", None),
        ("1 Open the hatch.\n2 Drop the rope.\n3 Wait.\n4 Pull.", None),
    ],
)
def test_what_copying_leaves_is_mended(marked, plain):
    assert plain_text(marked) == (plain or marked)


@pytest.mark.parametrize("seed", range(20))
def test_page_breaks_and_line_numbers_anywhere(seed):
    chance = random.Random(seed)
    lines = textwrap.wrap(TEXT, chance.randint(45, 75))
    numbered = [f"{i} {line}" for i, line in enumerate(lines, chance.randint(1, 300))]
    assert sentences("\n".join(numbered)) == ALL
    at, number = chance.randrange(1, len(lines)), chance.choice(["7", "Page 7 of 9", "- 7 -"])
    gap = [""] if chance.randint(0, 1) else []
    broken = [
        "Elm Board Minutes",
        *lines[:at],
        *gap,
        number,
        *gap,
        "Elm Board Minutes",
        *lines[at:],
    ]
    assert sentences("\n".join(broken)) == ALL
    assert plain_text(once := plain_text("\n".join(broken))) == once


@pytest.mark.parametrize(
    "pasted",
    [
        f"{PROSE[0]}\n\nUpdated at noon\n\n{TEXT}",
        TEXT.replace("board will", "board, opens new tab will"),
        TEXT.replace("board will", "board (opens in a new window) will"),
        f"{PROSE[0]}\n\nPhotograph: Ben Oke\n\n{' '.join(ALL[1:])}",
        f"Journal of Ports, Vol. 3.\n\nAna Ide, Elm Labs, Inc.\n\nAbstract\n\n{TEXT}",
    ],
    ids=["lead twice", "link", "link in brackets", "lead above a credit", "front matter"],
)
def test_each_sentence_is_read_once(pasted):
    assert sentences(pasted) == ALL
