import { fill, h } from "../../dom.js";
import { download } from "../../download.js";
import { downloadButton } from "../../icons.js";
import { api } from "../api.js";
import { contributorId, forget, onChangeInOtherTab, recall, remember, survivesReload } from "./memory.js";
import { outboxStatus, post, resendRefused, sendWaiting } from "./outbox.js";
import { createPad } from "./pad.js";
import { thumbnail } from "./thumbnail.js";

const LONGEST_NAME = 100;

/** Asks for a name, then for a drawing of each label. `settings` are fetched unless the caller has them. */
export async function collectPage(element, { signal, settings }) {
  sendWaiting();
  settings ??= await api("/class/api/settings", { signal });
  const stage = h("div.collect-stage");
  const status = outboxStatus(signal);

  function show() {
    const round = recall("round");
    if (!round) return askName();
    const remaining = settings.labels.filter((label) => !round.drawings.some(([drawn]) => drawn === label));
    // A drawing in progress is finished even if the teacher has changed the labels since.
    const label = recall("draft")?.label ?? remaining[0];
    if (label === undefined) return thank(round);
    askDrawing(round, label, remaining.filter((other) => other !== label).length);
  }

  function present(...children) {
    const hadFocus = stage.contains(document.activeElement);
    fill(stage, children);
    status.classList.toggle("quiet-if-saved", !recall("round")?.drawings.length);
    if (hadFocus) stage.querySelector("input, h2").focus({ preventScroll: true });
  }

  function askName() {
    const input = h("input", { type: "text", maxlength: LONGEST_NAME, autocomplete: "name", dir: "auto" });
    input.value = recall("name") ?? "";
    const problem = h("p.problem", { role: "alert" });
    function onsubmit(event) {
      event.preventDefault();
      const name = input.value.trim();
      if (!name) return fill(problem, "Type your name first.");
      remember("name", name);
      if (!recall("round")) remember("round", { number: 1, drawings: [] });
      resendRefused();
      show();
    }
    present(
      heading("Add your drawings"),
      h("p", `You will be asked to draw: ${settings.labels.join(", ")}.`),
      h("form", { onsubmit }, h("label", "Your name", input), h("button.forward", "Start")),
      problem,
      h("p.hint", "Only the person who runs the studio sees your name."),
    );
  }

  function askDrawing(round, label, later) {
    const problem = h("p.problem", { role: "alert" });
    const next = h("button.forward", { type: "button", onclick: finish }, later ? "Next" : "Finish");
    const pad = createPad({ onChange: keep, signal, buttons: [next] });
    pad.reset(recall("draft")?.strokes);

    function keep(strokes) {
      if (strokes.length) remember("draft", { label, strokes });
      else forget("draft");
      const warning = "This browser's storage is full. Do not reload until you have finished.";
      problem.textContent = survivesReload() ? "" : warning;
    }

    function finish() {
      const strokes = pad.strokes();
      if (strokes.length === 0) return fill(problem, "The pad is blank. Draw something first.");
      post(label, strokes);
      remember("round", { ...round, drawings: [...round.drawings, [label, strokes]] });
      forget("draft");
      show();
    }

    const place = round.drawings.length + 1;
    present(
      h("header", heading("Draw: ", h("bdi", label)), h("span.hint", `${place} of ${place + later}`)),
      h("progress", { value: place - 1, max: place + later, "aria-label": "Drawings finished" }),
      pad.element,
      problem,
      byline(),
    );
  }

  function thank(round) {
    function again() {
      remember("round", { number: round.number + 1, drawings: [] });
      show();
    }
    present(
      heading("Thank you!"),
      h(
        "ul.sketches",
        round.drawings.map(([label, strokes]) => h("li", thumbnail(strokes, 76), h("bdi", label))),
      ),
      h(
        "div.actions",
        downloadButton("Save as a file", () => downloadRound(round)),
        h("button", { type: "button", onclick: again }, "Draw another round"),
      ),
      h(
        "p.hint",
        "The file is your own copy. If your drawings did not reach the server, give it to the person who runs " +
          "the studio, to import into the gallery.",
      ),
      byline(),
    );
  }

  /** Whoever takes the device over is another contributor, so earlier drawings keep their name. */
  function nextPerson() {
    if (recall("draft") && !confirm("Discard the unfinished drawing?")) return;
    for (const key of ["contributor", "name", "draft", "round"]) forget(key);
    show();
  }

  function byline() {
    const link = (text, onclick) => h("button.link", { type: "button", onclick }, text);
    const actions = [link("Correct my name", askName), " · ", link("Next person", nextPerson)];
    return h("p.hint", "Drawing as ", h("bdi", recall("name")), ". ", actions);
  }

  onChangeInOtherTab((key) => ["round", "draft"].includes(key) && show(), signal);
  element.append(h("section.collect", stage, status));
  show();
}

const heading = (...text) => h("h2", { tabindex: -1 }, text);

function downloadRound({ number, drawings }) {
  const session = contributorId();
  const file = { student: recall("name"), session, drawings: Object.fromEntries(drawings) };
  const name = number > 1 ? `${session}_${number}` : session;
  download(`${name}.json`, new Blob([JSON.stringify(file)], { type: "application/json" }));
}
