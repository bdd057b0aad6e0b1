"""`make deploy SPACE=owner/name`: uploads what a Hugging Face Space needs, and nothing else."""

import re
import shlex
import shutil
import tempfile
from fnmatch import fnmatch
from pathlib import Path
from typing import Annotated

import typer
from huggingface_hub import HfApi, SpaceHardware
from huggingface_hub.errors import HfHubHTTPError, HTTPError

from app.cli.output import BAD_INPUT, say, warn
from core.errors import InputError
from core.io.whole import make_folder
from core.model.config import CONFIG_FILE, CRITIC_FILE, VOCABULARY_FILE, WEIGHTS_FILE
from core.paths import ROOT
from core.summarizers.seq2seq.files import ADAPTER_CONFIG, ADAPTER_WEIGHTS, TOKENIZER_FILES, WEIGHTS
from tools.preload import with_preloads

FILES = ["README.md", "docs/player.gif", "LICENSE", "requirements.txt", "app.py"]
FOLDERS = {"app": "*.py", "core": "*.py", "assets": "*.*"}
LEFT_OUT = ["app/cli/*", "core/training/*", "*/.*"]
MODELS = {  # each kind of weights, with the files that it needs beside its card
    WEIGHTS_FILE: [CONFIG_FILE, VOCABULARY_FILE],
    CRITIC_FILE: [CONFIG_FILE],
    ADAPTER_WEIGHTS: [ADAPTER_CONFIG],
    WEIGHTS: [CONFIG_FILE, "generation_config.json", *TOKENIZER_FILES],
}
ZERO_GPU = SpaceHardware.ZERO_A10G
TORCH = "torch>=2.8,<2.12"  # the releases that ZeroGPU takes
MAX_PLAIN_BYTES = 10_000_000  # the hub refuses a push with a larger file, unless LFS has it


def stage(folder: Path, root: Path = ROOT) -> list[Path]:
    """Copies the Space's files into `folder`, and lists them."""
    found = [root / name for name in FILES]
    for name, pattern in FOLDERS.items():
        found += (root / name).rglob(pattern)
    for weights, beside in MODELS.items():
        for file in root.glob(f"checkpoints/*/{weights}"):
            found += [file, *filter(Path.exists, map(file.with_name, [*beside, "README.md"]))]
    names = [file.relative_to(root) for file in found]
    names = [n for n in names if not any(fnmatch(n.as_posix(), out) for out in LEFT_OUT)]
    for path in names:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(root / path, folder / path)
    wanted = folder / "requirements.txt"
    wanted.write_text(re.sub(r"(?m)^torch\b.*", TORCH, wanted.read_text("utf-8")), "utf-8")
    card = folder / "README.md"
    card.write_text(with_preloads(card.read_text("utf-8")), "utf-8")
    return sorted(names)


def stage_for_git(folder: Path, space: str) -> None:
    """Stage the files with a `.gitattributes`, as the hub takes large or binary ones only by LFS.

    The checkout can't have that file: its weights are plain blobs, and would show as changed.
    """
    if any(make_folder(folder).iterdir()):
        raise InputError(f"{folder} is not empty. Choose another folder.")
    rules = []
    for name in stage(folder):
        data = (folder / name).read_bytes()
        if len(data) > MAX_PLAIN_BYTES or b"\0" in data:
            pattern = name.as_posix().replace(" ", "[[:space:]]")
            rules.append(f"/{pattern} filter=lfs diff=lfs merge=lfs -text\n")
    (folder / ".gitattributes").write_text("".join(rules), "utf-8")
    say("Wrote the Space's files. To replace the Space, and its history, with them:")
    say(f"  cd {shlex.quote(str(folder))} && git init -b main && git lfs install --local")
    say('  git add . && git commit -m "Deploy EditKSum"')
    say(f"  git push --force https://huggingface.co/spaces/{space} main")


def upload(folder: Path, space: str, hardware: SpaceHardware, dry_run: bool) -> None:
    """Files that an earlier upload left in the project's own folders are deleted."""
    sizes = {name: (folder / name).stat().st_size for name in stage(folder)}
    total = f"{len(sizes)} files, {sum(sizes.values()) / 1e6:.0f} MB"
    if dry_run:
        say("\n".join(f"{size:12,}  {name.as_posix()}" for name, size in sizes.items()))
        return say(f"Would upload {total} to {space}.")
    hub, stale = HfApi(), [f"{name}/*" for name in [*FOLDERS, "checkpoints"]]
    try:
        url = hub.create_repo(
            space, repo_type="space", space_sdk="gradio", space_hardware=hardware, exist_ok=True
        )
        hub.upload_folder(
            repo_id=space, repo_type="space", folder_path=folder, delete_patterns=stale
        )
    except (OSError, ValueError, HTTPError) as error:
        machine = hardware.value
        free = "" if hardware == ZERO_GPU else " Leave HARDWARE out for ZeroGPU, the free one."
        remedy = {
            401: "It needs a write token: run `hf auth login`.",
            402: f"The account's plan does not cover a Gradio Space on {machine}.{free}",
            403: f"The token may not write to {space}, or the account may not use {machine}.",
        }.get(error.response.status_code if isinstance(error, HfHubHTTPError) else 0, "")
        raise InputError(f"The upload failed: {error} {remedy}") from None
    return say(f"Uploaded {total} to {url}")


def main(
    space: Annotated[str, typer.Argument(help="The Space, as owner/name.")],
    hardware: Annotated[SpaceHardware, typer.Option(help="For a new Space.")] = ZERO_GPU,
    dry_run: Annotated[bool, typer.Option(help="List the files, and send nothing.")] = False,
    into: Annotated[Path | None, typer.Option(help="Write them here, for a git push.")] = None,
) -> None:
    try:
        if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", space, re.ASCII):
            raise InputError("Name the Space: make deploy SPACE=owner/name")
        if into and not dry_run:
            stage_for_git(into.expanduser(), space)
        else:
            with tempfile.TemporaryDirectory() as folder:
                upload(Path(folder), space, hardware, dry_run)
    except InputError as error:
        warn(str(error))
        raise typer.Exit(BAD_INPUT) from None


if __name__ == "__main__":
    typer.run(main)
