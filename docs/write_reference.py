"""Bring the options in reference.md up to date with the commands: python docs/write_reference.py"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from pellucid.cli import main
from pellucid.cli.reading import reading_options

PAGE = Path(__file__).with_name("reference.md")
START, END = "<!-- Written by write_reference.py -->", "<!-- End of what it writes -->"
READING = click.command(reading_options(lambda: None)).params


def option_table(parameters: Iterable[click.Parameter], context: click.Context) -> str:
    rows = []
    for option in parameters:
        if isinstance(option, click.Option) and (record := option.get_help_record(context)):
            names = record[0].replace("|", "\\|").replace("INTEGER RANGE", "INTEGER")
            repeats = option.multiple and "repeat" not in str(option.help).lower()
            rows.append(f"| `{names}` | {option.help}{' Repeatable.' * repeats} |\n")
    return "| Option | Meaning |\n|---|---|\n" + "".join(rows) if rows else ""


def sections(command: click.Command, name: str) -> Iterator[str]:
    if isinstance(command, click.Group):
        for word, subcommand in command.commands.items():
            yield from sections(subcommand, f"{name} {word}")
        return
    context = click.Context(command)
    reads = {option.name for option in READING} <= {parameter.name for parameter in command.params}
    own = [each for each in command.params if not (reads and each.name in {x.name for x in READING})]
    arguments = " ".join(command.collect_usage_pieces(context)[1:])
    also = " It also takes the [options for reading](#options-for-reading-a-table)." * reads
    yield f"### {name}\n\nArguments: `{arguments}`. {command.short_help}{also}\n\n{option_table(own, context)}"


def updated(page: str) -> str:
    reading = f"### Options for reading a table\n\n{option_table(READING, click.Context(main))}"
    written = "\n\n".join(section.strip() for section in [START, *sections(main, "pellucid"), reading, END])
    return re.sub(f"{START}.*{END}", lambda _: written, page, flags=re.DOTALL)


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text("utf-8")), "utf-8", newline="\n")
