"""`pellucid completion`, and what the Tab key offers."""

from pathlib import Path

import click
from click.shell_completion import BashComplete, CompletionItem, add_completion_class, get_completion_class

lazy from pellucid.data.examples import EXAMPLES

EXAMPLE = "example:"
PATH_METAVARS = ("FILE", "FOLDER", "OUTPUT", "DRAWINGS")


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion_command(context: click.Context, shell: str) -> None:
    """Print the script that makes Tab complete commands, options, files and examples.

    \b
    Examples:
      eval "$(pellucid completion bash)"    # in ~/.bashrc
      eval "$(pellucid completion zsh)"     # in ~/.zshrc, after compinit
      pellucid completion fish | source     # in ~/.config/fish/config.fish
    """
    completer = get_completion_class(shell)
    assert completer is not None
    click.echo(completer(context.find_root().command, {}, "pellucid", "_PELLUCID_COMPLETE").source())


def offer_paths(command: click.Command) -> None:
    """Every argument of free text is a path, and so is each option whose help calls its value one."""
    for parameter in command.params:
        shown = parameter.metavar or parameter.human_readable_name
        is_path = isinstance(parameter, click.Argument) or shown.startswith(PATH_METAVARS)
        if is_path and parameter.type is click.STRING:
            parameter.type = _Path(shown)


class _Path(click.types.StringParamType):
    def __init__(self, shown: str) -> None:
        self.shown = shown

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        # The shells' scripts take either files or words, so a file that starts the same way comes first.
        if EXAMPLE.startswith(incomplete[: len(EXAMPLE)]) and not _starts_a_file_name(incomplete):
            names = EXAMPLES if self.shown == "TABLE" else ["sketches"] if self.shown == "DRAWINGS" else []
            if found := [EXAMPLE + name for name in names if (EXAMPLE + name).startswith(incomplete)]:
                return [CompletionItem(name) for name in found]
        return [CompletionItem(incomplete, type="file")]


def _starts_a_file_name(text: str) -> bool:
    return any(path.name.startswith(text) for path in Path().glob("*"))


@add_completion_class
class _Bash(BashComplete):
    """Bash breaks words at : and =, as in example:iris and k=3, and replaces only the last piece."""

    def get_completion_args(self) -> tuple[list[str], str]:
        earlier, last = super().get_completion_args()
        words: list[str] = []
        for previous, piece in zip(["", *earlier], [*earlier, last], strict=True):
            if words and piece and {previous, piece} & {":", "="}:
                words[-1] += piece
            else:
                words.append(piece)
        self.typed = words[-1][: words[-1].rfind(":") + 1]
        return words[:-1], words[-1]

    def format_completion(self, item: CompletionItem) -> str:
        return super().format_completion(CompletionItem(item.value.removeprefix(self.typed), item.type))
