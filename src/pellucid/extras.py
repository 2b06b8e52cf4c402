"""Libraries that only some jobs need."""

import sys
from importlib.util import find_spec

from pellucid.errors import InputError

LIBRARIES = {"cluster": "distributed", "notebook": "anywidget", "stats": "pyreadstat"}


def has_extra(extra: str) -> bool:
    return find_spec(LIBRARIES[extra]) is not None


def require_extra(extra: str, job: str) -> None:
    """The command names this very Python, which may be in an environment that the user never opened."""
    if not has_extra(extra):
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        raise InputError(f'{job} needs the {extra} extra. Run: {python} -m pip install "pellucid[{extra}]"')
