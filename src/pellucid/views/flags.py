"""A message gives its remedy in words, and then the command's flag in brackets. A page's reader has no command."""

import re
from dataclasses import replace

from pellucid.views.scene import Panel, Scene, Text

# A quoted cell is matched first, so that it is kept whole.
_QUOTED_OR_FLAG = re.compile(r'("[^"]*")| \(--[a-z][a-z-]*(?: "[^"]*"| [^()]*)?\)')


def without_flags(text: str) -> str:
    return _QUOTED_OR_FLAG.sub(r"\1", text)


def scene_without_flags(scene: Scene) -> Scene:
    def plain(panel: Panel) -> Panel:
        if isinstance(panel, Text):
            panel = replace(panel, paragraphs=tuple(map(without_flags, panel.paragraphs)))
        return replace(panel, caption=without_flags(panel.caption))

    return replace(
        scene, sections=tuple(replace(x, panels=tuple(map(plain, x.panels))) for x in scene.sections)
    )
