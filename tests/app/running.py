"""A real `pellucid app` on loopback, in a process of its own."""

import re
import subprocess
import sys

import httpx


class RunningApp:
    def __init__(self, workspace, classroom=False):
        options = ["--classroom", "--address", "127.0.0.1"] if classroom else []
        command = [
            sys.executable,
            "-u",
            "-m",
            "pellucid",
            "app",
            workspace,
            "--port",
            "0",
            "--no-browser",
            *options,
        ]
        self.workspace = workspace
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, encoding="utf-8")
        lines = "".join(self.process.stdout.readline() for _ in range(3 if classroom else 2))
        self.link, *others = re.findall(r"http://\S+", lines)
        self.join_link = others[0] if classroom else None
        self.address = self.link.partition("/?")[0]
        self.owner = self.client(self.link)
        self.guest = self.client(self.join_link) if classroom else None
        self.owner.get("/").raise_for_status()

    def client(self, link=None):
        headers = {"Authorization": f"Bearer {link.partition('token=')[2]}"} if link else {}
        return httpx.Client(base_url=self.address, headers=headers, timeout=120, trust_env=False)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate(timeout=30)
