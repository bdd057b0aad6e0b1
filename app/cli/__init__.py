"""The `editksum` command. Each of `COMMANDS` is a function, and its parameters are the options.

A command imports Gradio or torch inside its function, so that `--help` and refusals answer at once.
"""

import sys
from collections.abc import Callable, Sequence

import typer

from app.cli import compare, evaluate, inspect, score, serve, summarize, train
from app.cli.output import BAD_INPUT, use_utf8, warn
from core.errors import InputError, ModelUnavailable

COMMANDS: list[Callable[..., None]] = [
    *(serve.serve, summarize.summarize, summarize.oracle, score.score, compare.compare),
    *(inspect.inspect, summarize.export, evaluate.evaluate, evaluate.bench, serve.models),
    *(train.train, train.finetune),
]

cli = typer.Typer(
    help="Watch keywords being edited into a summary.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in COMMANDS:
    cli.command()(command)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and give its exit status."""
    use_utf8()
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    try:
        return cli(arguments, prog_name="editksum", standalone_mode=False) or 0
    except typer.TyperException as error:
        warn(error.format_message().replace("Value error, ", ""))
    except (InputError, ModelUnavailable) as error:
        warn(str(error))
    except OSError as error:  # such as a full disk under standard output, or under a library
        warn(": ".join(map(str, filter(None, [error.filename, error.strerror or error]))))
    return BAD_INPUT
