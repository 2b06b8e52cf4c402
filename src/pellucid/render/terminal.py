"""A scene as terminal text."""

import io
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from rich import box
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text as Styled
from rich.tree import Tree as Outline

from pellucid.views.figures import Frame, Player, Tree
from pellucid.views.scene import Bars, Figures, Grid, Matrix, Panel, Scene, Text

# Control characters, line separators, direction overrides and surrogates: none may reach the terminal.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
ASCII_SIGNS = str.maketrans({
    "≤": "<=", "≥": ">=", "–": "-", "−": "-", "²": "2", "·": "-", "×": "x", "Δ": "d", "Σ": "sum", "₂": "2",
    "→": "->", "∅": "none", "√": "sqrt", "⟨": "<", "⟩": ">", "─": "-", "“": '"', "”": '"',
})  # fmt: skip
WIDEST = 120
MOST_STEPS, OPENING_STEPS, CLOSING_STEPS = 20, 8, 3
MOST_STEP_ROWS = 12
MOST_BRANCHES = 200


def scene_text(scene: Scene) -> str:
    text = io.StringIO()
    print_scene(scene, text)
    return "\n".join(line.rstrip() for line in text.getvalue().rstrip().splitlines())


def print_scene(scene: Scene, file: IO[str] | None = None) -> None:
    console = Console(file=file, highlight=False, markup=False, emoji=False, force_jupyter=False)
    console.width = min(console.width, WIDEST) if console.is_terminal else WIDEST
    console.print(_plain(scene.title, "bold") + _plain(f" · {scene.subtitle}" * bool(scene.subtitle), "dim"))
    for section in scene.sections:
        if section.title:
            console.print()
            console.print(_plain(section.title, "bold underline"))
        for panel in section.panels:
            if parts := list(_titled(panel)):
                console.print()
                console.print(Group(*parts))


def _titled(panel: Panel) -> Iterator[RenderableType]:
    if (body := _body(panel)) is None:
        return
    if panel.title:
        warning = isinstance(panel, Text) and panel.tone == "warning"
        yield _plain(panel.title, "bold yellow" if warning else "bold")
    yield body
    if panel.caption:
        yield _plain(panel.caption, "dim")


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
        case Player():
            return Group(*_steps(panel))
        case Tree():
            return _outline(panel)
    return None


def _steps(player: Player) -> Iterator[RenderableType]:
    count = len(player.frames)
    skipped = range(OPENING_STEPS, count - CLOSING_STEPS) if count > MOST_STEPS else range(0)
    earlier: list[Panel] = []
    for place, (label, frame) in enumerate(zip(player.labels, player.frames, strict=True)):
        if place in skipped[1:]:
            continue
        if place:
            yield ""
        if place in skipped:
            yield _plain(
                f"{label} to {player.labels[skipped[-1]]} are left out here; the page has them.", "dim"
            )
            continue
        yield _plain(f"{label}  ", "bold") + _plain(frame.sentence)
        lines: list[RenderableType] = [_plain(line, "cyan") for line in frame.formula.splitlines()]
        tables = _small_tables(frame)
        lines += [part for table in tables if table not in earlier for part in _titled(table)]
        earlier = tables
        if lines:
            yield Padding(Group(*lines), (0, 0, 0, 2), expand=False)


def _small_tables(frame: Frame) -> list[Panel]:
    """A step's words and tables, cut short. A growing tree is left to the result, which prints it once."""
    tables: list[Panel] = []
    for panel in frame.panels:
        if isinstance(panel, Grid) and len(panel.rows) > MOST_STEP_ROWS:
            panel = replace(panel, rows=panel.rows[:MOST_STEP_ROWS], caption=_more(panel, len(panel.rows)))
        if isinstance(panel, Bars) and len(panel.bars) > MOST_STEP_ROWS:
            panel = replace(panel, bars=panel.bars[:MOST_STEP_ROWS], caption=_more(panel, len(panel.bars)))
        if isinstance(panel, Text | Figures | Grid | Bars | Matrix):
            tables.append(panel)
    return tables


def _more(panel: Panel, rows: int) -> str:
    return f"And {rows - MOST_STEP_ROWS:,} more. {panel.caption}".strip()


def _outline(tree: Tree) -> RenderableType:
    """A long tree keeps its top levels, and the whole of its highlighted path."""
    depths: list[int] = []
    for node in tree.nodes:
        depths.append(0 if node.parent is None else depths[node.parent] + 1)
    kept = set(sorted(range(len(depths)), key=depths.__getitem__)[:MOST_BRANCHES])
    drawn: dict[int | None, Outline] = {None: Outline("")}
    for place, node in enumerate(tree.nodes):
        if (place in kept or node.highlighted) and node.parent in drawn:
            line = _plain(f"{node.edge}: " * bool(node.edge)) + _plain(node.label, "bold")
            line += _plain(f"  {node.detail}" * bool(node.detail), "dim") + _plain(
                "  <-" * node.highlighted, "cyan"
            )
            drawn[place] = drawn[node.parent].add(line)
    hidden = len(tree.nodes) + 1 - len(drawn)
    note = [_plain(f"{hidden:,} more nodes are left out here; the page has them.", "dim")] if hidden else []
    return Group(*drawn[None].children, *note)


def _aligned(rows: list[tuple[str, ...]], styles: tuple[str, ...], gap: int = 2) -> Table:
    table = Table.grid(padding=(0, gap))
    for _ in styles:
        table.add_column(overflow="fold")
    for row in rows:
        table.add_row(*map(_plain, row, styles, strict=False))
    return table


def _table(grid: Grid) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, name in enumerate(grid.header):
        table.add_column(_plain(name), justify="right" if place in grid.numeric else "left", overflow="fold")
    for row in grid.rows:
        table.add_row(*map(_plain, row))
    return table
