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

FILES = ["README.md", "LICENSE", "requirements.txt", "app.py"]
FOLDERS = {"app": "*.py", "core": "*.py", "assets": "*.*"}
LEFT_OUT = [
    "app/cli/*",
    "core/training/*",
    "*/.*",
]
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


def stage_for_git(folder: Path) -> None:
    """With a `.gitattributes` that gives Git LFS the files that the hub takes in no other way.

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


def upload(folder: Path, space: str, hardware: SpaceHardware) -> str:
    """Files that an earlier upload left in the project's own folders are deleted."""
    hub = HfApi()
    url = hub.create_repo(
        space, repo_type="space", space_sdk="gradio", space_hardware=hardware, exist_ok=True
    )
    hub.upload_folder(
        repo_id=space,
        repo_type="space",
        folder_path=folder,
        delete_patterns=[f"{name}/*" for name in [*FOLDERS, "checkpoints"]],
        commit_message="Deploy EditKSum",
    )
    return url


def _remedy(error: Exception, space: str, hardware: SpaceHardware) -> str:
    status = error.response.status_code if isinstance(error, HfHubHTTPError) else 0
    free = "" if hardware == ZERO_GPU else " Leave HARDWARE out for ZeroGPU, the free one."
    return {
        401: "It needs a write token: run `hf auth login`.",
        402: f"The account's plan does not cover a Gradio Space on {hardware.value}.{free}",
        403: f"Either the token may not write to {space}, or the account may not use"
        f" {hardware.value}.",
    }.get(status, "")


def _prepare_push(folder: Path, space: str) -> None:
    try:
        stage_for_git(folder)
    except InputError as error:
        warn(str(error))
        raise typer.Exit(BAD_INPUT) from None
    say("Wrote the Space's files. To replace the Space, and its history, with them:")
    say(f"  cd {shlex.quote(str(folder))} && git init -b main && git lfs install --local")
    say('  git add . && git commit -m "Deploy EditKSum"')
    say(f"  git push --force https://huggingface.co/spaces/{space} main")


def main(
    space: Annotated[str, typer.Argument(help="The Space, as owner/name.")],
    hardware: Annotated[SpaceHardware, typer.Option(help="For a new Space.")] = ZERO_GPU,
    dry_run: Annotated[bool, typer.Option(help="List the files, and send nothing.")] = False,
    into: Annotated[Path | None, typer.Option(help="Write them here, for a git push.")] = None,
) -> None:
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", space, re.ASCII):
        warn("Name the Space: make deploy SPACE=owner/name")
        raise typer.Exit(BAD_INPUT)
    if into and not dry_run:
        _prepare_push(into.expanduser(), space)
        return
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        sizes = {name: (folder / name).stat().st_size for name in stage(folder)}
        total = f"{len(sizes)} files, {sum(sizes.values()) / 1e6:.0f} MB"
        if dry_run:
            for name, size in sizes.items():
                say(f"{size:12,}  {name.as_posix()}")
            say(f"Would upload {total} to {space}.")
            return
        try:
            say(f"Uploaded {total} to {upload(folder, space, hardware)}")
        except (OSError, ValueError, HTTPError) as error:
            warn(f"The upload failed: {error} {_remedy(error, space, hardware)}")
            raise typer.Exit(BAD_INPUT) from None


if __name__ == "__main__":
    typer.run(main)
