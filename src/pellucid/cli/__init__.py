"""The `pellucid` command. Heavy libraries are imported lazily, so that help is instant."""

import atexit
import gc
import io
import os
import sys
from typing import Any

import click

from pellucid.cli.app import app_command
from pellucid.cli.compare import compare_command
from pellucid.cli.completion import completion_command, offer_paths
from pellucid.cli.explore import explore_command
from pellucid.cli.learn import learn_command
from pellucid.cli.map import map_command
from pellucid.cli.palette import palette_command
from pellucid.cli.predict import predict_command
from pellucid.cli.sketch import sketch_command
from pellucid.errors import InputError
from pellucid.version import __version__


class _Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        # On Windows click would take --missing "?" for a pattern of file names.
        return super().main(*arguments, windows_expand_args=False, **options)

    def invoke(self, ctx: click.Context) -> Any:
        # One core is the promise, and idle pools of threads would only slow the start.
        for pool in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
            os.environ.setdefault(pool, "1")
        # Importing makes millions of long-lived objects; combing through them costs a tenth of a short run.
        gc.set_threshold(200_000, 50, 50)
        atexit.register(gc.freeze)
        if isinstance(sys.stdout, io.TextIOWrapper):  # a sign that it cannot encode must not end the run
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except InputError as error:
            printable = "".join(sign if sign.isprintable() or sign == "\n" else " " for sign in str(error))
            click.echo(f"Error: {printable}", err=True)
            ctx.exit(2)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(__version__, prog_name="pellucid")
def main() -> None:
    """Machine learning you can see through.

    \b
    Example:
      pellucid map example:breast-cancer
    """


def _finish(command: click.Command) -> None:
    command.short_help = (command.help or "").partition("\n\n")[0]  # click would cut it short
    offer_paths(command)
    if isinstance(command, click.Group):
        for subcommand in command.commands.values():
            _finish(subcommand)


main.add_command(map_command)
main.add_command(app_command)
main.add_command(predict_command)
main.add_command(explore_command)
main.add_command(learn_command)
main.add_command(compare_command)
main.add_command(palette_command)
main.add_command(sketch_command)
main.add_command(completion_command)
_finish(main)
