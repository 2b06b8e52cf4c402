// The replay, with the command that makes the same one.
import { fill, h } from "../../dom.js";
import { download } from "../../download.js";
import { embeddedRequest } from "../../embedded.js";
import { downloadButton } from "../../icons.js";
import { mount } from "../../mount.js";

/** `onstep` hears where the player is. */
export function createResult({ channels, signal }, onstep) {
  const problem = h("p.problem", { role: "alert" });
  const status = h("p.hint.learn-status", { role: "status" });
  const command = h("div.learn-command");
  const stage = h("div.learn-stage");
  const element = h("div.learn-result", problem, status, command, stage);
  const scrubber = () => stage.querySelector('.player input[type="range"]');
  const steps = new MutationObserver(() => onstep(scrubber().valueAsNumber));
  let shown = null;

  function clear() {
    steps.disconnect();
    shown?.destroy();
    shown = null;
  }

  function settle(said = "", trouble = "") {
    element.setAttribute("aria-busy", false);
    status.textContent = said;
    problem.textContent = trouble;
  }

  signal.addEventListener("abort", clear);
  return {
    element,
    wait() {
      element.setAttribute("aria-busy", true);
      status.textContent = "Learning…";
    },
    /** An older replay must not stay beside settings that did not make it. */
    empty({ hint, error }) {
      clear();
      fill(command);
      fill(stage);
      settle(hint, error);
    },
    /** `step` may be Infinity, for the last. */
    async show(reply, step, stale) {
      const holder = h("div");
      const mounted = await mount(holder, embeddedRequest(reply.answers), { channels, styles: "" });
      if (stale.aborted) return mounted.destroy();
      clear();
      shown = mounted;
      fill(stage, holder);
      const save = () => download("points.csv", new Blob([reply.csv], { type: "text/csv" }));
      fill(
        command,
        h("div", h("small", "The same in a terminal"), h("code", reply.command)),
        reply.csv && downloadButton("points.csv", save),
      );
      steps.observe(scrubber(), { attributeFilter: ["aria-valuetext"] });
      scrubber().value = Math.min(step, scrubber().max);
      scrubber().dispatchEvent(new Event("input"));
      settle();
    },
    /** Null while there is no replay. */
    atEnd: () => scrubber() && scrubber().value === scrubber().max,
  };
}
