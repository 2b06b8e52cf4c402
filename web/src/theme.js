import { iconButton } from "./icons.js";
import { PALETTES } from "./marks.js";

export function themeButton(channels) {
  const flip = () => channels.set({ chosenTheme: channels.state.theme === "dark" ? "light" : "dark" });
  return iconButton("theme", "Switch between light and dark", flip);
}

/** Keeps `root` and the "palette" channel on the system's theme, the reader's choice, or light for print. */
export function followTheme(root, { channels, signal }) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  channels.watch(["chosenTheme", "printing"], ({ chosenTheme, printing }) => {
    const theme = printing ? "light" : (chosenTheme ?? (system.matches ? "dark" : "light"));
    const palette = PALETTES[theme];
    root.dataset.theme = theme;
    for (const name of ["surface", "ink", "muted", "line"])
      root.style.setProperty(`--${name}`, palette[name]);
    palette.colours.forEach((colour, place) => root.style.setProperty(`--colour-${place}`, colour));
    channels.set({ theme, palette });
  });
  system.addEventListener("change", () => channels.set({ chosenTheme: null }), { signal });
  addEventListener("beforeprint", () => channels.set({ printing: true }), { signal });
  addEventListener("afterprint", () => channels.set({ printing: false }), { signal });
}
