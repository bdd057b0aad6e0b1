"""What each table does and doesn't show: docs/results.md in short. Figures come from the files."""

from app.tabs.published import PUBLISHED
from app.tabs.results.records import CORPORA, measured, score

OPENING = (
    "These are the analyses of two papers, EditKSum and KeyBERTScore, redone on this demo’s own"
    " models. They are far smaller than the papers’, and were trained on two CPU cores. Grey marks"
    " what a paper published, on other hardware and other rows, so compare the trends more than the"
    " figures. The papers’ baselines, XSum, XL-Sum, Newsroom and real KoBART weights were not run."
)


def caveats() -> dict[str, tuple[str, str]]:
    """By table: a claim, and its reason."""
    times = {record["model"]: record["ratio"] for record in measured("speed")}
    return {
        "speed": (
            f"en-rewrite is {times['google-t5/t5-small:int8']:.1f} times as fast as int8 t5-small,",
            "the left-to-right model nearest its size; BART is far larger. en-news only selects,"
            " so its speed says nothing about editing against writing. Twenty articles are too few"
            " to compare ROUGE.",
        ),
        "quality": (
            "We don’t reach the paper’s quality.",
            f"In ROUGE-1 en-news is {shortfall('news'):.1f} short of it, en-rewrite"
            f" {shortfall('rewrite'):.1f} and en-headline {shortfall('headline'):.1f}. The paper"
            " trained for days on four GPUs, on far more data. Our CNN/DailyMail rows are a sample"
            " of its test split, mostly from the Daily Mail.",
        ),
        "editor": (
            "No editor of articles raises ROUGE over its search alone.",
            "en-rewrite turns keywords into sentences by its own edits, but copying the search’s"
            " clauses scores as well or better. The check trades edits for grammar and truth."
            " en-headline-paper does better than its keywords.",
        ),
        "edits": (
            "From their own keywords the models mostly insert.",
            "Those are already in the article’s order, and few are wrong. The Summarize tab opens"
            " on keywords by rank, which the model has to move.",
        ),
        "starts": (
            "This can’t show that keywords are the best start.",
            "They come with the sentence search’s choice, which the empty, random and source starts"
            " lack. Nor does balance explain the scores. The paper trained a model for each start;"
            " this is one model.",
        ),
        "selection": (
            "Too few or too many keywords cost several points, as in the paper.",
            "Our best N is smaller, as our keywords are whole content words. Unlike the paper, we"
            " find a threshold worse than top-N: its words lie in too many sentences.",
        ),
        "overlap": (
            "The points also differ in model, language and length.",
            "ROUGE-2 rises with overlap, as in the paper, though Gigaword lies above the trend.",
        ),
        "keywords": (
            "This shows that keywords make learning cheap,",
            "not what they add to a fully trained model: the twin without them has hardly learnt"
            " to write.",
        ),
        "keybertscore": (
            "This is not KoBART.",
            "The variants are our three Korean editors, and the articles are not AI Hub’s. Max"
            " Sum’s gaps between the variants lie within their intervals.",
        ),
    }


def shortfall(name: str) -> float:
    """How far the model of a result file is below the paper's ROUGE-1 on that corpus."""
    corpus, model = CORPORA[name]
    own = next(record for record in measured(name) if record["system"] == model)
    return PUBLISHED["quality"][corpus][0] - score(own, "rouge1")
