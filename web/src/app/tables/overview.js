// A first look at a table, which takes the place of its settings until it is closed. It is not kept.
import { h } from "../../dom.js";
import { download } from "../../download.js";
import { api } from "../api.js";
import { attempt, button, problemLine } from "./parts.js";
import { showReport } from "./report.js";

export function overviewView(path, table, settings, context, onclose) {
  const [report, problem] = [h("div.mounted"), problemLine()];
  const ask = (more) => api(`${path}/overview`, { body: { ...settings, ...more }, signal: context.signal });
  let shown;
  const setOpen = (open) => {
    element.hidden = !open;
    element.parentElement.classList.toggle("wide", open);
    scrollTo(0, 0);
  };
  const close = () => {
    shown?.destroy();
    setOpen(false);
    onclose();
  };
  const save = attempt(problem, async () => {
    const { page } = await ask({ page: true });
    const stem = table.name.replace(/^example:|\.[^.]*$/g, "");
    download(`${stem}-explore.html`, new Blob([page], { type: "text/html" }));
  });
  const actions = h("div.actions", button("← Back to the settings", close), button("Download", save));
  const element = h("div.table-steps", { hidden: true }, actions, problem, report);
  return {
    element,
    async open() {
      const { scene } = await ask();
      setOpen(true);
      shown = await showReport(report, scene, context);
    },
  };
}
