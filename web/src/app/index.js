// The app's frame. The address is #/page/more/parts?settings, and a page gets everything after its name.
import { fill, h } from "../dom.js";
import { createStore } from "../store.js";
import { followTheme, themeButton } from "../theme.js";
import { learnPage } from "./learn/index.js";
import { classPage, sketchPage } from "./sketch/index.js";
import { tablesPage } from "./tables/index.js";

const isGuest = location.pathname !== "/";
const PAGES = isGuest
  ? { draw: ["", classPage] }
  : { tables: ["Tables", tablesPage], learn: ["Learn", learnPage], sketch: ["Sketch", sketchPage] };

const channels = createStore({});
const root = h("div.pellucid.app", h("style", STYLE_SHEET), h("style", APP_STYLE_SHEET));
const links = h("nav", { "aria-label": "Parts of pellucid" });
let main = h("main");
let lifetime = new AbortController();

async function route() {
  lifetime.abort();
  lifetime = new AbortController();
  const { signal } = lifetime;
  const [path, search] = location.hash.slice(2).split("?");
  const [wanted, ...parts] = path.split("/");
  const name = Object.hasOwn(PAGES, wanted) ? wanted : Object.keys(PAGES)[0];
  fill(
    links,
    Object.entries(PAGES).map(
      ([key, [title]]) =>
        title && h("a", { href: `#/${key}`, "aria-current": key === name && "page" }, title),
    ),
  );
  const element = h("main");
  main.replaceWith(element);
  main = element;
  try {
    await PAGES[name][1](element, { parts, query: new URLSearchParams(search), signal, channels });
  } catch (error) {
    if (!signal.aborted) fill(element, h("p.problem", { role: "alert" }, error.message));
  }
}

followTheme(root, { channels, signal: new AbortController().signal });
root.append(h("header.top-bar", h("span.brand", "pellucid"), links, themeButton(channels)), main);
document.body.append(root);
addEventListener("hashchange", route);
route();
