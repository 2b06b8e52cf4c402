"""Emoji as pixels, from the system's colour font, which matplotlib cannot draw."""

from contextlib import suppress
from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageFont

# Those of Linux, macOS and Windows. The first two hold bitmaps, and open only at certain sizes.
FONTS = {"NotoColorEmoji.ttf": 109, "Apple Color Emoji.ttc": 96, "seguiemj.ttf": 96}
TINT = 0.65  # as on the page


@cache
def emoji_font() -> ImageFont.FreeTypeFont | None:
    for name, size in FONTS.items():
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return None


@lru_cache(maxsize=256)
def sprite(text: str, tint: str | None) -> Image.Image | None:
    """A square picture of the emoji; None if there is no font, or the font lacks it."""
    if not (font := emoji_font()):
        return None
    side = round(1.5 * font.size)
    picture = Image.new("RGBA", (side, side))
    ImageDraw.Draw(picture).text((side / 2, side / 2), text, "#888", font, "mm", embedded_color=True)
    if not (ink := picture.getbbox()):
        return None
    left, top = (ink[0] + ink[2] - side) // 2, (ink[1] + ink[3] - side) // 2
    picture = picture.crop((left, top, left + side, top + side))  # fonts differ on where the middle is
    if tint:
        outline = picture.getchannel("A")
        picture = Image.blend(picture, Image.new("RGBA", picture.size, tint), TINT)
        picture.putalpha(outline)
    return picture
