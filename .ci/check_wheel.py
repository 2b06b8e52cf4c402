"""Build the sdist and its wheel, install that with the lowest declared versions, and use it as a stranger.

That means an empty folder, no Node, no extras, and a package and home that cannot be written to.
"""

import json
import os
import re
import signal
import subprocess
import sys
import tarfile
import tomllib
import venv
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import httpx

ROOT = Path(__file__).resolve().parent.parent
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
# Root ignores permissions unless it gives up the right to.
OBEDIENT = (
    ["/usr/bin/setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []
)


def tracked(*paths: str) -> set[str]:
    return set(subprocess.check_output(["git", "ls-files", *paths], cwd=ROOT, text=True).splitlines())


def built_wheel(folder: Path) -> Path:
    subprocess.run([sys.executable, "-m", "build", "--quiet", "--outdir", folder, ROOT], check=True)
    (sdist,), (wheel,) = folder.glob("*.tar.gz"), folder.glob("*.whl")
    with tarfile.open(sdist) as archive:
        held = {name.partition("/")[2] for name in archive.getnames()}
    wanted = tracked(*SETTINGS["tool"]["hatch"]["build"]["targets"]["sdist"]["only-include"])
    wanted |= {".gitignore", "LICENSE", "PKG-INFO", "README.md", "pyproject.toml"}
    assert held == wanted, f"The sdist and git differ in {held ^ wanted}"
    with ZipFile(wheel) as archive:
        held = {f"src/{name}" for name in archive.namelist() if ".dist-info/" not in name}
        assert held == tracked("src"), f"The wheel and git differ in {held ^ tracked('src')}"
        assert any(name.endswith("/licenses/LICENSE") for name in archive.namelist())
        for script in ("app", "pellucid"):
            assert b"Mike Bostock" in archive.read(f"pellucid/render/static/{script}.js"), "No notice for D3"
    return wheel


def install(wheel: Path, environment: Path) -> None:
    venv.create(environment, symlinks=True)
    lowest = [line.partition(",")[0].replace(">=", "==") for line in SETTINGS["project"]["dependencies"]]
    pip = [sys.executable, "-m", "pip", "--python", environment, "install", "--quiet", "--only-binary=:all:"]
    subprocess.run([*pip, wheel, *lowest], check=True)


class Stranger:
    def __init__(self, environment: Path, folder: Path) -> None:
        for name in ("home", "temporary", "empty"):
            (folder / name).mkdir()
        subprocess.run(["chmod", "-R", "a-w", environment, folder / "home"], check=True)
        self.program, self.folder = [*OBEDIENT, environment / "bin" / "pellucid"], folder / "empty"
        self.variables = {"PATH": "", "HOME": folder / "home", "TMPDIR": folder / "temporary"}

    def start(self, command: str) -> subprocess.Popen[str]:
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(
            [*self.program, *command.split()], cwd=self.folder, env=self.variables, **streams
        )

    def run(self, command: str, status: int = 0) -> tuple[str, str]:
        print(f"pellucid {command}", flush=True)
        process = self.start(command)
        result, progress = process.communicate()
        assert process.returncode == status, progress
        return result, progress


def use_the_commands(stranger: Stranger) -> None:
    assert (
        "kept for later" in stranger.run("map example:breast-cancer --rows rows.xlsx --model m.pellucid")[1]
    )
    result, progress = stranger.run("map example:breast-cancer --json")
    assert json.loads(result)["score"]["value"] > 0.95
    assert "Compiling" not in progress
    stranger.run("predict m.pellucid rows.xlsx --rows answers.parquet")
    stranger.run("learn id3 example:tennis -o steps.html")
    stranger.run("sketch evaluate example:sketches --features width,height --resolution 20 -o regions.svg")
    for written in ("breast-cancer-map.html", "answers.parquet", "steps.html", "regions.svg"):
        assert (stranger.folder / written).stat().st_size
    assert "cluster extra" in stranger.run("map example:iris --cluster 127.0.0.1:0", status=2)[1]


def use_the_app(stranger: Stranger) -> None:
    print("pellucid app", flush=True)
    with stranger.start("app --port 0 --no-browser") as app:
        try:
            link = re.search(r"http://\S+", app.stdout.readline() or app.stderr.read())[0]
            with httpx.Client(base_url=link.partition("?")[0], trust_env=False, timeout=120) as browser:
                browser.get(link, follow_redirects=True).raise_for_status()
                browser.get("/class/app.js").raise_for_status()
                table = browser.post("/api/tables?example=iris").raise_for_status().json()
                browser.post(f"/api/tables/{table['id']}/preview", json={}).raise_for_status()
        finally:
            app.send_signal(signal.SIGINT)
        assert app.wait(30) == 0


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        install(built_wheel(folder / "dist"), folder / "environment")
        stranger = Stranger(folder / "environment", folder)
        use_the_commands(stranger)
        use_the_app(stranger)
        assert not list((folder / "environment").rglob("*.nbc")), "The package was writable after all"


if __name__ == "__main__":
    main()
