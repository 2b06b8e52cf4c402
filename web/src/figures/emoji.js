// Emoji in place of symbols, where the reader's system can draw them.

/** Without an emoji font, an emoji is the same box as a character that does not exist. */
function hasEmoji() {
  const context = document.createElement("canvas").getContext("2d");
  return context.measureText("🚗").width !== context.measureText("\u{10FFFF}").width;
}
export const HAS_EMOJI = hasEmoji();

const sprites = new Map();

export function emojiSprite(text, tint) {
  const key = `${tint} ${text}`;
  if (!sprites.has(key)) {
    const canvas = Object.assign(document.createElement("canvas"), { width: 64, height: 64 });
    const context = canvas.getContext("2d");
    Object.assign(context, {
      font: "48px sans-serif",
      textAlign: "center",
      textBaseline: "middle",
      fillStyle: "#888",
    });
    context.fillText(text, 32, 35, 64);
    if (tint) {
      Object.assign(context, { globalCompositeOperation: "source-atop", globalAlpha: 0.65, fillStyle: tint });
      context.fillRect(0, 0, 64, 64);
    }
    sprites.set(key, canvas);
  }
  return sprites.get(key);
}
