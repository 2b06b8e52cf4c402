// A finished drawing stays in the browser until the server confirms it. Its id makes sending it again harmless.
import { fill, h } from "../../dom.js";
import { counted } from "../../format.js";
import { api } from "../api.js";
import {
  contributorId,
  forget,
  keysUnder,
  onChangeInOtherTab,
  randomId,
  recall,
  remember,
} from "./memory.js";

const WAITING = "waiting.";
const RETRY_MS = 3000;
const PATIENCE_MS = 20_000;
const REFUSED_FOR_GOOD = [413, 422];

const changes = new EventTarget();
const refusals = new Map();
let trouble = "";
let isSending = false;
let retry;

export function post(label, strokes) {
  const id = randomId();
  remember(`${WAITING}${Date.now()}.${id}`, {
    id,
    label,
    strokes,
    contributor: String(contributorId()),
    name: recall("name"),
  });
  sendWaiting();
}

/** Goes on, and tries again, for as long as the app is open, whichever of its pages is shown. */
export async function sendWaiting() {
  if (isSending) return;
  isSending = true;
  clearTimeout(retry);
  try {
    for (let key; (key = keysUnder(WAITING).find((each) => !refusals.has(each)));) {
      changes.dispatchEvent(new Event("change"));
      await send(key);
      trouble = "";
    }
    trouble = "";
  } catch (error) {
    trouble = error.status ? error.message : "The server cannot be reached.";
    retry = setTimeout(sendWaiting, RETRY_MS);
  }
  isSending = false;
  changes.dispatchEvent(new Event("change"));
}

async function send(key) {
  const body = recall(key);
  // A name that was mended since must not be refused again, or put back.
  if (body.contributor === String(recall("contributor"))) body.name = recall("name");
  try {
    const { saved } = await api("/class/api/drawings", { body, signal: AbortSignal.timeout(PATIENCE_MS) });
    if (!saved) throw new Error("The answer was cut short.");
    forget(key);
  } catch (error) {
    if (!REFUSED_FOR_GOOD.includes(error.status)) throw error;
    refusals.set(key, error.message);
  }
}

export function resendRefused() {
  refusals.clear();
  sendWaiting();
}

function discardRefused() {
  for (const key of refusals.keys()) forget(key);
  resendRefused();
}

/** A line that says whether everything has reached the server. */
export function outboxStatus(signal) {
  const element = h("div.outbox", { role: "status" });
  const button = (text, onclick) => h("button", { type: "button", onclick }, text);

  function describe() {
    const waiting = counted(keysUnder(WAITING).length, "drawing");
    if (keysUnder(WAITING).length === 0)
      return h("p.hint.saved", "Every finished drawing is saved on the server.");
    if (trouble) return h("p.problem", `${trouble} This browser keeps ${waiting} and goes on trying.`);
    if (isSending || refusals.size === 0) return h("p.hint", `Saving ${waiting}…`);
    return h(
      "div.problem",
      h(
        "p",
        `The server refused ${counted(refusals.size, "drawing")}. `,
        [...new Set(refusals.values())].join(" "),
      ),
      h("div.actions", button("Try again", resendRefused), button("Discard", discardRefused)),
    );
  }

  function show() {
    const next = describe();
    // A screen reader would repeat the line at every retry.
    if (next.textContent !== element.textContent) fill(element, next);
  }

  changes.addEventListener("change", show, { signal });
  addEventListener("online", sendWaiting, { signal });
  onChangeInOtherTab((key) => key.startsWith(WAITING) && show(), signal);
  show();
  return element;
}
