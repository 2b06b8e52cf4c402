"""Tab, pressed in real shells."""

import os
import shutil
import sysconfig

import pexpect
import pytest

SHELLS = {
    "bash": (["--norc"], 'eval "$(pellucid completion bash)"'),
    "zsh": (["-f"], 'autoload compinit; compinit -uD; eval "$(pellucid completion zsh)"'),
    "fish": (["--no-config"], "pellucid completion fish | source"),
}
COMPLETED = {
    "exp": "explore",
    "learn naive": "learn naive-bayes",
    "map example:br": "map example:breast-cancer",
    "learn --set k=3 knn example:ir": "learn --set k=3 knn example:iris",
    "sketch evaluate exa": "sketch evaluate example:sketches",
    "map hea": "map heart.csv",
    "map ex --rows hea": "map ex --rows heart.csv",
    "map heart.csv --hor": "map heart.csv --horizon",
}


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("name", SHELLS)
def test_tab_completes(name, tmp_path):
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    (tmp_path / "heart.csv").touch()
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    environment = {"PATH": path, "HOME": str(tmp_path), "TERM": "dumb"}
    options, setup = SHELLS[name]
    with pexpect.spawn(name, options, cwd=tmp_path, env=environment, dimensions=(24, 200)) as shell:
        shell.sendline(f"{setup}; echo ready$?" if name != "fish" else f"{setup}; echo ready$status")
        shell.expect("ready0")
        for typed, completed in COMPLETED.items():
            shell.sendline(f"pellucid {typed}\t\x01echo ,,\x05 ,,")  # Ctrl+A and Ctrl+E go to the line's ends
            shell.expect(r"\n,,pellucid (.*?) ,,\r")
            assert shell.match[1].decode() == completed
