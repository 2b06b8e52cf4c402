"""The child process: a task is a line of JSON on standard input, and each message is one on standard output."""

import json
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from pellucid.errors import InputError
lazy from pellucid.app.learning.answering import answer
lazy from pellucid.app.tables.cases import explain_cases
lazy from pellucid.app.tables.preview import overview, preview
lazy from pellucid.app.tables.tasks import make_map, open_model, predict_file
lazy from pellucid.views.flags import without_flags

OUT_OF_MEMORY = "This computer ran out of memory. Close other programs, or try a part of the table."
TASKS: dict[str, Callable[..., Any]] = {  # each imports only what it needs, when it is first asked for
    "map": lambda progress, **arguments: make_map(progress, **arguments),
    "predict": lambda progress, **arguments: predict_file(progress, **arguments),
    "open": lambda progress, source, folder, **_: open_model(progress, source, folder),
    "overview": lambda _, **arguments: overview(**arguments),
    "cases": lambda _, **arguments: explain_cases(**arguments),
    "preview": lambda _, **arguments: preview(**arguments),
    "learn": lambda _, **arguments: answer(**arguments),
}


def main() -> None:
    _give_way()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the server's to handle
    messages = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever a library prints stays out of the messages
    waiting = SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=(waiting,), daemon=True).start()

    def send(kind: str, content: Any) -> None:
        print(json.dumps([kind, content], allow_nan=False), file=messages, flush=True)

    while True:
        name, arguments = json.loads(waiting.get())
        try:
            send("answer", TASKS[name](lambda *now: send("progress", _progress(*now)), **arguments))
        except InputError as error:
            send("error", without_flags(str(error)))
        except MemoryError:
            send("error", OUT_OF_MEMORY)
        except Exception as error:
            traceback.print_exc()
            send("error", f"pellucid met a fault of its own ({error!r}). The terminal has the details.")


def _progress(stage: str, done: float) -> dict[str, Any]:
    return {"stage": stage, "done": done}


def _give_way() -> None:
    """Be the last to get the processor, and the first to go when memory runs out."""
    if sys.platform != "win32":
        os.nice(10)
    with suppress(OSError):  # only Linux has it
        Path("/proc/self/oom_score_adj").write_text("1000")


def _listen(waiting: SimpleQueue[bytes]) -> None:
    """However the server ends, its end of the pipe closes, and this process goes with it."""
    for line in sys.stdin.buffer:
        waiting.put(line)
    os._exit(0)


if __name__ == "__main__":
    main()
