"""A scene as terminal text."""

import io
import re
import sys
from typing import IO

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text as Styled

from pellucid.views.scene import Bars, Figures, Grid, Matrix, Panel, Scene, Text

# Control characters, line separators, direction overrides and surrogates: none may reach the terminal.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
ASCII_SIGNS = str.maketrans({"≤": "<=", "≥": ">=", "–": "-", "−": "-", "²": "2", "·": "-", "×": "x"})
WIDEST = 120


def scene_text(scene: Scene) -> str:
    text = io.StringIO()
    print_scene(scene, text)
    return text.getvalue().rstrip()


def print_scene(scene: Scene, file: IO[str] | None = None) -> None:
    console = Console(file=file, highlight=False, markup=False, emoji=False, force_jupyter=False)
    console.width = min(console.width, WIDEST) if console.is_terminal else WIDEST
    console.print(_plain(scene.title, "bold") + _plain(f" · {scene.subtitle}" * bool(scene.subtitle), "dim"))
    for section in scene.sections:
        if section.title:
            console.print()
            console.print(_plain(section.title, "bold underline"))
        for panel in section.panels:
            if (body := _body(panel)) is None:
                continue
            console.print()
            if panel.title:
                warning = isinstance(panel, Text) and panel.tone == "warning"
                console.print(_plain(panel.title, "bold yellow" if warning else "bold"))
            console.print(body)
            if panel.caption:
                console.print(_plain(panel.caption, "dim"))


def _plain(text: str, style: str = "") -> Styled:
    """Text that is never read as markup or as a terminal command, and that the stream can encode."""
    text = UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    if not encoding.lower().startswith("utf"):
        text = text.translate(ASCII_SIGNS).encode(encoding, "backslashreplace").decode(encoding)
    return Styled().append(text, style)


def _body(panel: Panel) -> RenderableType | None:
    """None for a picture, which has no form in text."""
    match panel:
        case Text(tone="list" | "warning"):
            return _aligned([("-", paragraph) for paragraph in panel.paragraphs], ("dim", ""), gap=1)
        case Text():
            first, *rest = panel.paragraphs
            return Group(_plain(first, "bold" if panel.tone == "lead" else ""), *map(_plain, rest))
        case Figures():
            return _aligned([(f.label, f.value, f.detail) for f in panel.figures], ("", "bold", "dim"))
        case Bars():
            return _aligned([(bar.label, bar.text) for bar in panel.bars], ("", "bold"))
        case Grid():
            return _table(panel)
        case Matrix():
            header = (f"{panel.row_axis} / {panel.column_axis}", *panel.columns)
            rows = tuple((name, *map(str, row)) for name, row in zip(panel.rows, panel.counts, strict=True))
            return _table(Grid(header, rows, tuple(range(1, len(header)))))
    return None


def _aligned(rows: list[tuple[str, ...]], styles: tuple[str, ...], gap: int = 2) -> Table:
    table = Table.grid(padding=(0, gap))
    for _ in styles:
        table.add_column(overflow="fold")
    for row in rows:
        table.add_row(*map(_plain, row, styles))
    return table


def _table(grid: Grid) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, name in enumerate(grid.header):
        table.add_column(_plain(name), justify="right" if place in grid.numeric else "left", overflow="fold")
    for row in grid.rows:
        table.add_row(*map(_plain, row))
    return table
