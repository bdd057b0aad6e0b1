import gzip
import random

import pytest

from core.errors import InputError
from core.io.files import read_text

ENGLISH = (
    "The harbour café reopened on Monday.\n“It’s a relief,” the mayor said of the £400 bill.\n"
)
KOREAN = "항구의 작은 찻집이 다시 문을 열었다.\n주인은 똠얌을 팔겠다고 市廳에 밝혔다.\n"
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [(ENGLISH, e) for e in [*UNICODE, "cp1252"]] + [(KOREAN, e) for e in [*UNICODE, "cp949"]],
)
def test_every_encoding_and_line_end_gives_the_same_text(tmp_path, text, encoding, line_end):
    path = tmp_path / "a.txt"
    path.write_bytes(text.replace("\n", line_end).encode(encoding))
    assert read_text(path) == text


def test_windows_apostrophes_are_not_taken_for_hangul(tmp_path):
    # Each "’s" is also a valid CP949 syllable.
    words = ["the", "town’s", "ferry", "didn’t", "sail", "on", "Monday,", "and", "nobody", "came."]
    path = tmp_path / "a.txt"
    for seed in range(40):
        text = " ".join(random.Random(seed).choices(words, k=600))
        path.write_bytes(text.encode("cp1252"))
        assert read_text(path) == text


@pytest.mark.parametrize(
    "text",
    ['{"text": "Raë Rârü-Liçbôsé", "summary": "It reopened."}', "A ticket costs  €5  on Monday."],
)
def test_utf8_is_not_taken_for_an_encoding_that_it_also_fits(tmp_path, text):
    (tmp_path / "a.txt").write_bytes(text.encode())
    assert read_text(tmp_path / "a.txt") == text


@pytest.mark.parametrize(
    "said",
    [
        "The town’s ferry",
        "A “new” ferry",
        "The café ferry",
        "Ferries — all of them —",
        "A Zürich ferry",
    ],
)
def test_mac_roman_is_refused_by_name(tmp_path, said):
    text = f"{said} sailed on Monday, and nobody came to see it go."
    (path := tmp_path / "a.csv").write_bytes(text.encode("mac_roman"))
    with pytest.raises(InputError, match="a.csv is in Mac Roman"):
        read_text(path)
    path.write_bytes(text.encode("cp1252"))
    assert read_text(path) == text


def test_a_charset_named_in_the_text_is_not_obeyed(tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes(f'charset="cp1252"\n{KOREAN}'.encode())
    assert read_text(path).endswith(KOREAN)


@pytest.mark.parametrize(
    "data",
    [random.Random(0).randbytes(5000), bytes(100), b"%PDF-1.7\n1 0 obj", gzip.compress(b"a" * 99)],
    ids=["noise", "zeros", "pdf", "gzip"],
)
def test_binary_is_refused(tmp_path, data):
    path = tmp_path / "a.txt"
    path.write_bytes(data)
    with pytest.raises(InputError, match="a.txt is binary"):
        read_text(path)


def test_the_limit_is_on_the_unpacked_size(tmp_path):
    path = tmp_path / "a.txt.gz"
    path.write_bytes(gzip.compress(b"word " * 200))
    assert read_text(path, 1000) == "word " * 200
    with pytest.raises(InputError, match="too large"):
        read_text(path, 999)


def test_a_gzip_bomb_is_not_unpacked_past_the_limit(tmp_path):
    # Were it read to its end, the complaint would be of the broken tail.
    (tmp_path / "a.gz").write_bytes(gzip.compress(b" " * 1_000_000) * 20 + b"broken")
    with pytest.raises(InputError, match="limit is 1 MB"):
        read_text(tmp_path / "a.gz", 1_000_000)


def test_unreadable_files_name_the_cause(tmp_path):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(b"word " * 200)[:-9])
    (tmp_path / "plain.gz").write_bytes(b"word")
    for name, cause in [("none.txt", "no such file"), ("cut.gz", "gzip"), ("plain.gz", "gzip")]:
        with pytest.raises(InputError, match=cause):
            read_text(tmp_path / name)
    with pytest.raises(InputError, match="directory"):
        read_text(tmp_path)
