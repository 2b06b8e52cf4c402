import numpy as np
from views.made_figures import TREE, plot_of, walk

from pellucid.api.figures.figure import Panels
from pellucid.render.payload import to_payload
from pellucid.views.figures import Branch, Dots, Frame, Picture, Player, Tree


def test_arrays_that_frames_share_are_stored_once():
    x = np.arange(1000.0)
    frames = tuple(
        Frame("", "", (plot_of(Dots(x, x.copy(), np.full(1000, step % 2))),)) for step in range(50)
    )
    assert len(to_payload(Player(frames, ("",) * 50))["pool"]) == 3


def test_a_short_run_prints_every_step_with_its_formula_and_table():
    text = str(Panels(walk(3), Picture(np.zeros((2, 2), np.uint8), title="Unseen")))
    assert all(f"Step {step + 1}  Moved to {step}." in text and f"x = {step}" in text for step in range(3))
    assert text.count("place 0") == 3
    assert "Unseen" not in text


def test_a_long_run_prints_its_ends_and_says_what_is_left_out():
    text = str(Panels(walk(100)))
    assert "Step 9 to Step 97 are left out" in text
    assert "Step 100  Moved to 99." in text and "And 88 more." in text
    assert len(text.splitlines()) < 250


def test_a_tree_is_indented_with_its_path_marked():
    assert [line.rstrip() for line in str(Panels(TREE)).strip().splitlines()] == [
        "Outlook  <-",
        "├── Sunny: Humidity  5 rows  <-",
        "│   ├── High: No  <-",
        "│   └── Normal: Yes",
        "├── Overcast: Yes",
        "└── Rain: Yes",
    ]


def test_a_long_tree_keeps_its_path():
    leaves = (Branch(0, str(i), "leaf", highlighted=i == 999) for i in range(1000))
    text = str(Panels(Tree((Branch(None, "", "root", highlighted=True), *leaves))))
    assert "999: leaf  <-" in text and "800 more nodes" in text


def test_users_text_cannot_command_the_terminal():
    bad = "[red]\x1b[2J"
    text = str(Panels(Player((Frame(bad, bad, ()),), (bad,)), Tree((Branch(None, bad, bad, bad),))))
    assert text.count("[red]\\x1b[2J") == 6
