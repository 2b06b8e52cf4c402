"""A scene as one HTML file that opens from disk and makes no request."""

import base64
import hashlib
import json
from dataclasses import replace
from functools import cache
from html import escape
from pathlib import Path

from pellucid.render.payload import to_payload
from pellucid.views.scene import Scene, Text

START = 'pellucid.openPage(document.getElementById("report"), document.getElementById("answers"));'


def render_page(scene: Scene) -> str:
    script, policy = _script_and_policy()
    # With "<" escaped, no text can close the element that holds it.
    embedded = page_answers(scene).replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{_escaped(f"{scene.title} · {scene.subtitle}")}</title>
<link rel="icon" href="data:,">
<style>
body{{margin:0}}
noscript{{display:block;max-width:44em;margin:auto;padding:1em;font:1em/1.5 sans-serif}}
</style>
</head>
<body>
<noscript>{_without_scripts(scene)}</noscript>
<div id="report"></div>
<script type="application/json" id="answers">{embedded}</script>
<script>{script}</script>
</body>
</html>
"""


def page_answers(scene: Scene) -> str:
    """Everything that the front end may request, as JSON."""
    answers = to_payload({**scene.data, "scene": replace(scene, data={})})
    return json.dumps(answers, separators=(",", ":"), allow_nan=False)


def bundle() -> str:
    return (Path(__file__).parent / "static" / "pellucid.js").read_text(encoding="utf-8")


@cache
def _script_and_policy() -> tuple[str, str]:
    script = bundle() + START
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return script, (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        "img-src data: blob:; base-uri 'none'; form-action 'none'"
    )


def _without_scripts(scene: Scene) -> str:
    """Mail and file previews run no script, and should still show the words."""
    parts = [f"<h1>{_escaped(scene.title)}</h1>"]
    for panel in (panel for section in scene.sections for panel in section.panels):
        if isinstance(panel, Text):
            parts += [f"<h2>{_escaped(panel.title)}</h2>"] if panel.title else []
            parts += [f"<p>{_escaped(paragraph)}</p>" for paragraph in panel.paragraphs]
    parts.append(f"<p>{_escaped(scene.notice)} Open it in a web browser to see the pictures and tables.</p>")
    return "".join(parts)


def _escaped(text: str) -> str:
    # A file name that is not valid UTF-8 arrives with surrogates, which could not be written.
    return escape(text).encode("utf-8", "replace").decode()
