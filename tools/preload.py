"""`make preload`: lists in the README's front matter the models for a Space to download."""

import re

from core.hub import PINS
from core.io.whole import write_whole
from core.paths import ROOT
from core.summarizers.seq2seq.names import KOBART


def with_preloads(readme: str) -> str:
    lines = [f"  - {name} {','.join(pin.files)} {pin.commit}\n" for name, pin in PINS.items()]
    lines.append(f"  - {KOBART}\n")  # for the first comparison; it has no pin, so all its files
    return re.sub(
        r"(?m)^(preload_from_hub:\n)(?:  - .*\n)*", rf"\1{''.join(lines)}", readme, count=1
    )


if __name__ == "__main__":
    path = ROOT / "README.md"
    write_whole({path: with_preloads(path.read_text("utf-8")).encode()})
