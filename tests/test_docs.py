"""Every example in the manual and in the help runs, every link leads somewhere, and the reference is whole."""

import re
import shlex
import shutil
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from stand_ins import write_stand_ins

import pellucid
from docs import write_reference
from pellucid.cli import main

ROOT = Path(__file__).parent.parent
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text("utf-8")
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")))
}
BLOCK = r"^ *```(\w*)\n(.*?)^ *```"
EXAMPLE = re.compile(rf"{BLOCK}|`pellucid ([^`]+)`", re.DOTALL | re.MULTILINE)
COMMAND_LINE = re.compile(r"^ *(?:pellucid|python3 run\.py(?! test)) (.+)", re.MULTILINE)
PLACEHOLDER = re.compile(r"[A-Z]{4,}(\.\w+)?|\.\.\.")

pytestmark = pytest.mark.filterwarnings("ignore::pellucid.api.tables.ReadingNote")


def every_command(command=main, words=()):
    yield " ".join(words), command
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from every_command(subcommand, (*words, name))


COMMANDS = dict(every_command())


@pytest.fixture(scope="module")
def stand_ins(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stand-ins")
    write_stand_ins(folder)
    return folder


@pytest.fixture
def in_a_readers_folder(stand_ins, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(stand_ins, tmp_path / "reader"))


def command_lines(text):
    for line in COMMAND_LINE.findall(text.replace("\\\n", "")):
        yield shlex.split(line.partition(" | ")[0].partition(" > ")[0], comments=True)


def split(words):
    """The command that the words name, and its arguments."""
    command, rest = main, list(words)
    while isinstance(command, click.Group) and rest and not rest[0].startswith("-"):
        command = command.commands[rest.pop(0)]
    return command, rest


def options(command):
    parameters = command.get_params(click.Context(command))
    return {name for each in parameters for name in each.opts + each.secondary_opts if name.startswith("-")}


def run(words):
    """One that needs a server is only parsed."""
    if words[0] == "app" or "--cluster" in words:
        command, arguments = split(words)
        command.make_context("pellucid", arguments)
    else:
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        assert result.exit_code == 0, f"pellucid {shlex.join(words)}\n{result.output}"


def check_mention(words):
    """A command inside a sentence runs if it is whole. Otherwise its names must exist."""
    if PLACEHOLDER.fullmatch(words[0]):
        return
    command, arguments = split(words)
    assert {word for word in arguments if re.match(r"--?[a-z]", word)} <= options(command), words
    if not isinstance(command, click.Group) and not any(map(PLACEHOLDER.fullmatch, arguments)):
        try:
            command.make_context("pellucid", arguments)
        except click.MissingParameter, click.BadOptionUsage:
            return
        run(words)


@pytest.mark.usefixtures("in_a_readers_folder")
@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if EXAMPLE.search(text)])
def test_a_pages_examples_run_in_order(page):
    names = {}
    for language, block, mention in EXAMPLE.findall(PAGES[page]):
        if mention:
            check_mention(shlex.split(mention.partition("|")[0].removesuffix("\\")))
        elif language == "python":
            exec(compile(block, page, "exec"), names)
        elif language in ("", "sh"):
            for words in command_lines(block):
                run(words)


@pytest.mark.usefixtures("in_a_readers_folder")
@pytest.mark.parametrize("name", COMMANDS, ids=lambda name: name or "pellucid")
def test_help_has_examples_that_run(name):
    shown = CliRunner().invoke(main, [*name.split(), "--help"]).output
    examples = list(command_lines(shown.partition("Example")[2]))
    assert examples
    for words in examples:
        run(words)


def anchors(text):
    headings = re.findall(r"^#+ (.*)", re.sub(BLOCK, "", text, flags=re.DOTALL | re.MULTILINE), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each local link's file and anchor."""
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", EXAMPLE.sub("", PAGES[page])):
        path, _, anchor = link.partition("#")
        yield ((ROOT / page).parent / path if path else ROOT / page).resolve(), anchor


@pytest.mark.parametrize("page", PAGES)
def test_links_resolve(page):
    for file, anchor in links(page):
        assert file.exists()
        assert not anchor or anchor in anchors(file.read_text("utf-8")), f"{file.name}#{anchor}"


def test_a_link_leads_to_every_page():
    linked = {file for page in PAGES for file, _ in links(page)}
    assert [page for page in PAGES if (ROOT / page).resolve() not in linked] in ([], ["README.md"])


def test_the_reference_has_the_commands_as_they_are():
    page = PAGES["docs/reference.md"]
    assert page == write_reference.updated(page), "Run python docs/write_reference.py"


def test_the_reference_names_everything_public():
    assert [
        name for name in pellucid.__all__ if not re.search(rf"`{name}\b", PAGES["docs/reference.md"])
    ] == []


def test_the_version_is_the_changelogs_newest():
    newest = re.search(r"^## (\d\S*)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.MULTILINE)[1]
    assert CliRunner().invoke(main, ["--version"]).output == f"pellucid, version {newest}\n"
