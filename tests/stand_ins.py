"""Small generated files under the names that the manual and the help use for a reader's own."""

import json
import shutil
from pathlib import Path

import numpy as np
import polars as pl
from click.testing import CliRunner
from PIL import Image

from pellucid.cli import main
from pellucid.data.sketches.drawings import PROMPTS
from pellucid.data.writing import write_files


def patients(random, rows):
    age = random.integers(30, 80, rows)
    return pl.DataFrame(
        {
            "Age": age,
            "Chol": random.normal(240, 40, rows).round(),
            "Thal": random.choice(["normal", "fixed"], rows),
            "AHD": np.where(age + random.normal(0, 8, rows) > 55, "Yes", "No"),
        }
    )


def session(random, number):
    drawings = {
        label: [random.integers(0, 50 * (size + 1), (12, 2)).tolist()] for size, label in enumerate(PROMPTS)
    }
    return json.dumps({"student": f"Contributor {number}", "session": number, "drawings": drawings}).encode()


def write_stand_ins(folder: Path):
    random = np.random.default_rng(0)
    table = patients(random, 80)
    table.write_csv(folder / "heart.csv")
    table.write_csv(folder / "wine.csv")
    table.rename({"AHD": "Survived"}).write_csv(folder / "titanic.csv")
    patients(random, 20).write_csv(folder / "new.csv")
    Image.fromarray(random.integers(0, 256, (24, 32, 3), np.uint8)).save(folder / "photo.jpg")
    sessions = [(f"{number}.json", session(random, number)) for number in range(1, 17)]
    write_files(folder / "class.zip", sessions)
    write_files(folder / "downloads", sessions)
    (folder / "mine.json").write_bytes(session(random, 17))
    shutil.copytree(Path(__file__).parent / "worked", folder / "tests" / "worked")
    imported = CliRunner().invoke(
        main, ["sketch", "import", str(folder / "downloads"), str(folder / "year-9")]
    )
    assert imported.exit_code == 0, imported.output
