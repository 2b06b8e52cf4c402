"""Run pellucid from a clone. The first use sets up a private environment in .venv.

python3 run.py map example:breast-cancer    any pellucid command
python3 run.py test                         the tests; further arguments go to pytest
"""

# Pythons from 3.6 on must be able to read this file, to be told that they are too old.

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

NEEDED = (3, 15)
ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = str(HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
WHOLE_SUITE = ["-q", "--numprocesses=logical", "--maxprocesses=4", "--dist=loadfile"]


def works(*arguments: str) -> bool:
    try:
        return not subprocess.run([PYTHON, *arguments], capture_output=True).returncode
    except OSError:
        return False


def install(project: str) -> None:
    """Mends whatever an interrupted try or another Python left behind."""
    suitable = works(
        "-c", f"import sys; sys.exit(sys.prefix == sys.base_prefix or sys.version_info < {NEEDED})"
    )
    if not (suitable and works("-m", "pip", "--version")):
        venv.create(HOME, clear=not suitable, with_pip=True, symlinks=os.name != "nt")
    quiet = [] if sys.stderr.isatty() else ["--quiet"]
    pip = [PYTHON, "-m", "pip", "install", *quiet, "--prefer-binary", "--editable", project]
    subprocess.run(pip, cwd=ROOT, stdout=sys.stderr, check=True)


def set_up(project: str) -> None:
    """Install again only when the requirements have changed, or the clone or Python has moved."""
    stamp = HOME / ("installed" + project.lstrip("."))
    wanted = os.fsencode(f"{ROOT} {sys.base_prefix}") + (ROOT / "pyproject.toml").read_bytes()
    if Path(PYTHON).exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing into .venv, which takes a minute or two...", file=sys.stderr)
    try:
        install(project)
        stamp.write_bytes(wanted)
    except subprocess.CalledProcessError as error:
        sys.exit(f"The installation failed at: {' '.join(error.cmd)}\nMend the cause, and run this again.")
    except OSError as error:
        sys.exit(f"Cannot set up {HOME}: {error.strerror}. Copy the clone to a folder of your own.")
    except KeyboardInterrupt:
        sys.exit("Stopped. Run this again to finish the installation.")


def hand_over(*arguments: str) -> None:
    """Ctrl+C and the exit status are the command's own."""
    command = [PYTHON, "-P", "-m", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


def main() -> None:
    if sys.version_info < NEEDED:
        needed, found = (".".join(map(str, version[:2])) for version in (NEEDED, sys.version_info))
        python = f"py -{needed}" if os.name == "nt" else f"python{needed}"
        sys.exit(
            f"pellucid needs Python {needed} or later, and this is {found}. "
            f"Get it from python.org, then use: {python} run.py"
        )
    arguments = sys.argv[1:]
    if arguments[:1] == ["test"]:
        set_up(".[dev]")
        os.chdir(ROOT)
        hand_over("pytest", *(arguments[1:] or WHOLE_SUITE))
    else:
        set_up(".")
        hand_over("pellucid", *arguments)


if __name__ == "__main__":
    main()
