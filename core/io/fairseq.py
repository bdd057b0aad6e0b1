"""The log of `fairseq-generate` as a corpus, with the drafts that `--retain-iter-history` adds."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import unescape

from core.errors import InputError
from core.io.columns import Record
from core.io.files import MEGABYTE, open_unpacked
from core.text.pieces import join_pieces

_LINE = re.compile(r"([STHDPI]|E(?=-\d+_))-(\d{1,15})(?:_(\d{1,9}))?(?:\s(.*))?")
_SCORED = re.compile(r"\s*(-?(?:\d+\.?\d*(?:e[-+]?\d+)?|inf|nan))(?:\s(.*))?")
_SIGN_OF_LOG = re.compile(r"(?m)^(?:H-\d+[\t ]+-?\d+\.\d+\s|S-(\d+)\t.*\n+[TH]-\1\b|E-\d+_\d+\t)")
_COLOURS = re.compile(r"\x1b\[[\d;]*[mK]")  # of a log that was copied from a terminal
_MOSES = {"&apos;": "'", "&quot;": '"', "&#91;": "[", "&#93;": "]", "&#124;": "|"}


class _Line(NamedTuple):
    number: int
    text: str


_Sample = dict[str, _Line]  # by kind: "S", "T", "H" and so on, and "E0", "E1"... for the drafts


def is_log(path: Path) -> bool:
    """Whether the start of the file has a log's lines, whatever the file's name."""
    with suppress(OSError, EOFError, zlib.error):  # the file's reader will name the cause
        if path.is_file():
            with open_unpacked(path) as file:
                start = file.read(MEGABYTE).replace(b"\0", b"").replace(b"\r", b"\n")
            return reads_as_log(start.decode(errors="replace"))
    return False


def reads_as_log(text: str) -> bool:
    return bool(_SIGN_OF_LOG.search(text))


def log_records(text: str, name: str) -> Iterator[Record]:
    """A record for each sample, in the order of their ids. A fault's message names its line."""
    try:
        samples = _samples(text)
        logged = {kind for sample in samples.values() for kind in sample} & {"P", "E0"}
        for key, sample in sorted(samples.items()):
            yield _record(key, sample, logged)
    except InputError as error:
        raise InputError(f"{name}, {error}") from None


def _samples(text: str) -> dict[int, _Sample]:
    samples: dict[int, _Sample] = defaultdict(dict)
    hypotheses = Counter[int]()
    for number, line in enumerate(_COLOURS.sub("", text).split("\n"), 1):
        if not (found := _LINE.fullmatch(line.strip())):
            continue
        key, kind = int(found[2]), f"E{int(found[3])}" if found[1] == "E" else found[1]
        hypotheses[key] += kind == "H"
        if hypotheses[key] > 1 and kind not in "ST":  # of several hypotheses, the first counts
            continue
        if earlier := samples[key].get(kind):
            raise InputError(
                f"line {number}: sample {key} has this line already, at line {earlier.number}. "
                "Two logs may be mixed."
            )
        samples[key][kind] = _Line(number, unescape(found[4] or "", _MOSES))
    return samples


def _record(key: int, sample: _Sample, logged: set[str]) -> Record:
    """`logged` has the kinds of line that other samples have, and that this one must have too."""
    steps = [f"E{step}" for step in range(sum(kind[0] == "E" for kind in sample))]
    last = max(sample.values()).number
    if lacking := [kind for kind in ["S", "H", *sorted(logged), *steps] if kind not in sample]:
        tag = f"{lacking[0][0]}-{key}_{lacking[0][1:]}".rstrip("_")
        raise InputError(f"line {last}: sample {key} ends without {tag}. The log may be cut.")
    score, hypothesis = _scored(sample["H"])
    drafts = [sample[step].text for step in steps]
    if drafts and "".join(join_pieces(drafts[-1]).split()) != "".join(hypothesis.split()):
        raise InputError(
            f"line {sample[steps[-1]].number}: the last draft of sample {key} is not its "
            f"hypothesis, at line {sample['H'].number}. The log may be cut or mixed."
        )
    texts = {"text": join_pieces(sample["S"].text), "candidate": hypothesis}
    if "D" in sample:
        texts["candidate"] = _scored(sample["D"])[1]
    if "T" in sample:
        texts["summary"] = join_pieces(sample["T"].text)
    record = {"id": key, **{k: text.replace(" @-@ ", "-") for k, text in texts.items()}}
    if rounds := sample.get("I"):
        if not re.fullmatch(r"\d{1,9}", rounds.text.strip()):
            raise InputError(f"line {rounds.number}: this should be a number of rounds.")
        record["iterations"] = int(rounds.text)
    return record | {"score": score} | ({"drafts": drafts} if drafts else {})


def _scored(line: _Line) -> tuple[float, str]:
    if not (found := _SCORED.fullmatch(line.text)):
        raise InputError(f"line {line.number}: this should be a score, a tab and the hypothesis.")
    return float(found[1]), join_pieces(found[2] or "")
