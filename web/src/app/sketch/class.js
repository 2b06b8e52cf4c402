import { h } from "../../dom.js";
import { api } from "../api.js";
import { collectPage } from "./collect.js";
import { liveGuess } from "./live.js";
import { sendWaiting } from "./outbox.js";

/** What the join link opens: collecting and, if the teacher allows it, live recognition. */
export async function classPage(element, { parts, signal }) {
  const settings = await api("/class/api/settings", { signal });
  const isGuessing = settings.live && parts[0] === "guess";
  const link = (href, text, isCurrent) => h("a", { href, "aria-current": isCurrent && "page" }, text);
  element.classList.add("class-page");
  if (settings.live) {
    const links = [
      link("#/draw", "Add drawings", !isGuessing),
      link("#/draw/guess", "Let it guess", isGuessing),
    ];
    element.append(h("nav", { "aria-label": "Things to do" }, links));
  }
  if (!isGuessing) return collectPage(element, { signal, settings });
  sendWaiting();
  const ask = (strokes) => api("/class/api/guess", { body: { strokes }, signal });
  element.append(
    liveGuess({ ask, signal }).element,
    h("p.hint", `Try: ${settings.labels.join(", ")}. What you draw here is not saved.`),
  );
}
