"""Libraries that only some jobs need."""

import sys
from importlib.util import find_spec
lazy from importlib.metadata import requires

from pellucid.errors import InputError

LIBRARIES = {"cluster": "distributed", "notebook": "anywidget", "stats": "pyreadstat"}


def has_extra(extra: str) -> bool:
    return find_spec(LIBRARIES[extra]) is not None


def require_extra(extra: str, job: str) -> None:
    if not has_extra(extra):
        raise InputError(f"{job} needs the {extra} extra. Run: {_install_command(extra)}")


def _install_command(extra: str) -> str:
    """Names this very Python, whose environment the user may never have opened, and the libraries themselves,
    since pellucid is in no package index."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    installer = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    marker = f"; extra == '{extra}'"
    libraries = [line.removesuffix(marker) for line in requires("pellucid") or () if line.endswith(marker)]
    return " ".join([installer, *(f'"{library}"' for library in libraries)])
