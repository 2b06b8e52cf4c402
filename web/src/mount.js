import { h } from "./dom.js";
import { page } from "./page.js";
import { createStore } from "./store.js";
import { followTheme } from "./theme.js";

/**
 * Shows a scene inside `element`. All data comes from `request(name, arguments)`, which returns a promise.
 * Resolves, once everything is drawn, to a handle whose `destroy()` removes it again.
 */
export async function mount(element, request, { channels = createStore({}), styles = STYLE_SHEET } = {}) {
  const scene = await request("scene");
  const lifetime = new AbortController();
  const root = h("div.pellucid", h("style", styles));
  const context = { request, signal: lifetime.signal, channels };
  followTheme(root, context);
  root.append(...(await page(scene, context)));
  element.replaceChildren(root);
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  root.dataset.ready = "";
  return {
    destroy() {
      lifetime.abort();
      root.remove();
    },
  };
}
