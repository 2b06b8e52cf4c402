import { embeddedRequest } from "../../embedded.js";
import { mount } from "../../mount.js";
import { createStore } from "../../store.js";

/** Shows a report's answers in the app's theme, until the page is left or the result is destroyed. */
export async function showReport(element, answers, { channels, signal }) {
  let own = createStore({});
  channels.watch(["theme"], ({ theme }) => own?.set({ chosenTheme: theme }));
  const shown = await mount(element, embeddedRequest(answers), { channels: own, styles: "" });
  const destroy = () => {
    own = null;
    shown.destroy();
  };
  if (signal.aborted) destroy();
  signal.addEventListener("abort", destroy);
  return { destroy };
}
