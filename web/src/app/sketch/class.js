import { fill, h } from "../../dom.js";
import { api } from "../api.js";
import { collectPage } from "./collect.js";
import { liveGuess } from "./live.js";
import { sendWaiting } from "./outbox.js";

const POLL_MILLISECONDS = 5000;

/** What the join link opens: collecting and, if the teacher allows it, live recognition. */
export async function classPage(element, { parts, signal }) {
  const settings = await api("/class/api/settings", { signal });
  const isGuessing = settings.live && parts[0] === "guess";
  const link = (href, text, isCurrent) => h("a", { href, "aria-current": isCurrent && "page" }, text);
  const links = [
    link("#/draw", "Add drawings", !isGuessing),
    link("#/draw/guess", "Let it guess", isGuessing),
  ];
  const [nav, hint] = [h("nav", { "aria-label": "Things to do" }, links), h("p.hint")];

  function showSettings() {
    nav.hidden = !settings.live && !isGuessing;
    fill(hint, `Try: ${settings.labels.join(", ")}. What you draw here is not saved.`);
  }
  // The teacher's changes reach open pages, but never move the pad under a finger.
  async function poll() {
    if (document.hidden) return;
    Object.assign(settings, await api("/class/api/settings", { signal }).catch(() => ({})));
    if (!element.querySelector(".collect .pad")) showSettings();
  }
  const timer = setInterval(poll, POLL_MILLISECONDS);
  signal.addEventListener("abort", () => clearInterval(timer));
  showSettings();

  element.classList.add("class-page");
  element.append(nav);
  if (!isGuessing) return collectPage(element, { signal, settings });
  sendWaiting();
  const ask = (strokes) => api("/class/api/guess", { body: { strokes }, signal });
  element.append(liveGuess({ ask, signal }).element, hint);
}
