"""Every lesson in examples/ runs, as a script, in an empty folder."""

import runpy
import sys
from pathlib import Path

import pytest

LESSONS = sorted((Path(__file__).parent.parent / "examples").glob("*.py"))


@pytest.mark.filterwarnings("ignore::pellucid.api.tables.ReadingNote")
@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.stem)
def test_a_lesson_runs_and_shows_something(lesson, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [str(lesson)])
    runpy.run_path(str(lesson), run_name="__main__")
    assert capsys.readouterr().out.strip() or any(tmp_path.iterdir())
