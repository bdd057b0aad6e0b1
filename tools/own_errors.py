"""Whether a flag on a sentence of the unchecked model names the edit at fault.

    python -m tools.own_errors sheet FOLDER   # writes flagged sentences and their edits, lettered
    python -m tools.own_errors count FOLDER   # counts FOLDER/labels.txt, of `id letters` lines

The sheet doesn't say which edit the flag names. Label a sentence that has no fault with `-`.
"""

import json
from pathlib import Path
from string import ascii_lowercase

import typer

import editksum
from core.inspection.flags.undoing import sentence_edits
from core.inspection.inspection import inspect_trace
from core.text.alignment import align
from tools.labels import corpus_rows

commands = typer.Typer()


@commands.command()
def sheet(folder: Path, sentences: int = 40) -> None:
    lines, key, rows = [], list[str](), iter(corpus_rows("en/cnn_cased.test"))
    folder.mkdir(parents=True, exist_ok=True)
    while len(key) < sentences:
        trace = editksum.summarize(next(rows).text, check=False)
        found = align(trace.text, trace.summary)
        for flag in inspect_trace(0, trace, None, full=False).flags:
            if flag.kind in ("ungrammatical", "changed_meaning") and len(key) < sentences:
                sentence = found.summary.sentence_of(found.summary.between(0, flag.end)[-1])
                source = found.article.said(found.sources(sentence)[0])
                lines.append(f"\n{len(key)}\nS {source}\nD {found.summary.said(sentence)}")
                edits = dict(zip(ascii_lowercase, sentence_edits(trace, sentence), strict=False))
                lines += [f"{letter} {edit.kind}: {edit.words}" for letter, edit in edits.items()]
                named = flag.edit and flag.edit.undone
                key.append(next((k for k, edit in edits.items() if edit.undone == named), "?"))
        (folder / "sheet.txt").write_text("\n".join(lines), encoding="utf-8")
        (folder / "key.json").write_text(json.dumps(key), encoding="utf-8")


@commands.command()
def count(folder: Path) -> None:
    labels = dict(map(str.split, (folder / "labels.txt").read_text("utf-8").strip().splitlines()))
    key = json.loads((folder / "key.json").read_bytes())
    right = sum(letter in labels[str(n)] for n, letter in enumerate(key))
    sound = [*labels.values()].count("-")
    print(f"Of {len(key)} flags, {right} name an edit at fault; {sound} are on a sound sentence.")


if __name__ == "__main__":
    commands()
