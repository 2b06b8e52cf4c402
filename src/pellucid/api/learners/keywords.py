"""Messages give an option's flag in brackets. In Python, the option is a keyword."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from pellucid.errors import InputError
from pellucid.views.flags import without_flags

_BRACKETED = re.compile(r"(?<= )\(--[a-z][-a-z ]*\)")
_FLAG = re.compile(r"--([a-z-]+)(?: (?!or )([a-z]+))?")


@contextmanager
def naming_keywords() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.args = (without_flags(_BRACKETED.sub(lambda found: _FLAG.sub(_keyword, found[0]), str(error))),)
        raise


def _keyword(flag: re.Match[str]) -> str:
    return f"{flag[1].replace('-', '_')}={repr(flag[2]) if flag[2] else '...'}"
