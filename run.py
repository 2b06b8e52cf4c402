"""Run pellucid from a clone. The first use sets up a private environment in .venv.

python3 run.py map example:breast-cancer    any pellucid command
python3 run.py test                         the tests; further arguments go to pytest
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(extra: str) -> None:
    """Install again only when the project's requirements have changed."""
    stamp, wanted = HOME / f"installed-{extra or 'base'}", (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing into .venv, which takes a minute or two, once...", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
    project = f".[{extra}]" if extra else "."
    if subprocess.call(
        [PYTHON, "-m", "pip", "install", "--quiet", "--editable", project], cwd=ROOT, stdout=2
    ):
        sys.exit("The installation failed; pip's reason is above.")
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        set_up("dev")
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    set_up("")
    return subprocess.call([PYTHON, "-m", "pellucid", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
