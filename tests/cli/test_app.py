"""Starting and stopping `pellucid app`."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import httpx
import pytest
from app.running import RunningApp
from click.testing import CliRunner

from pellucid.cli import app, main

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and shell scripts")


@pytest.fixture
def taken_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        yield taken.getsockname()[1]


def refusal(*arguments):
    result = CliRunner().invoke(main, ["app", "--no-browser", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 2
    return result.stderr


def test_a_port_in_use_is_refused_before_a_workspace_is_made(taken_port, tmp_path):
    assert f"Port {taken_port} is in use" in refusal(tmp_path / "new", "--port", taken_port)
    assert not (tmp_path / "new").exists()


def test_the_usual_port_gives_way_to_a_free_one(taken_port, monkeypatch):
    monkeypatch.setattr(app, "USUAL_PORT", taken_port)
    with ExitStack() as stack:
        (listener,) = app._listen(["127.0.0.1"], None, stack)
        assert listener.getsockname()[1] not in (0, taken_port)


def test_a_place_that_cannot_hold_a_workspace_is_named(tmp_path):
    (tmp_path / "file").touch()
    assert "as a workspace" in refusal(tmp_path / "file" / "workspace", "--port", 0)


@posix_only
def test_ctrl_c_is_a_clean_end(tmp_path, capfd):
    with RunningApp(tmp_path) as running:
        running.process.send_signal(signal.SIGINT)
        assert running.process.wait(30) == 0
    assert capfd.readouterr().err == ""


@posix_only
def test_the_browser_gets_a_link_that_works_once_and_is_not_waited_for(tmp_path):
    browser = tmp_path / "browser"
    browser.write_text('#!/bin/sh\necho "$1" >&2\nread until_the_test_ends\n')
    browser.chmod(0o700)
    command = [sys.executable, "-m", "pellucid", "app", tmp_path / "workspace", "--port", "0"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, env=os.environ | {"BROWSER": str(browser)}, text=True, **pipes) as server:
        try:
            link = server.stderr.readline().strip()
            with httpx.Client(trust_env=False, follow_redirects=True, timeout=60) as first:
                assert first.get(link).status_code == first.get(link).status_code == 200
            late = httpx.get(link, headers={"Accept": "text/html"}, trust_env=False)
            assert (late.status_code, late.text[:16]) == (401, "Open the address")
        finally:
            server.terminate()
