import { fill, h } from "../../dom.js";
import { neighboursOf, sharesOf } from "./evidence.js";
import { createPad } from "./pad.js";

/**
 * A pad that is recognised while it is drawn on. `ask(strokes)` resolves to the server's guess, and
 * `teach(strokes, label)`, if given, corrects it. `onGuess` gets each guess shown, and null when there is none.
 * `refresh()` asks again, for when the recogniser has changed, and `offer(labels)` sets the corrections.
 */
export function liveGuess({ ask, teach, onGuess = () => {}, signal }) {
  const pad = createPad({ onChange: refresh, signal });
  const verdict = h("p.verdict", { role: "status" });
  const evidence = h("div.evidence");
  const problem = h("p.problem", { role: "alert" });
  const thanks = h("p.hint", { role: "status" });
  const choices = h("div.actions");
  const offer = (labels) =>
    fill(
      choices,
      labels.map((label) => h("button", { type: "button", onclick: () => correct(label) }, label)),
    );
  const corrections = teach && h("div.corrections", h("h3", "Wrong? Say what it is"), choices, thanks);
  let isAsking = false;
  let isStale = false;
  let isTeaching = false;
  let timesEmptied = 0;

  // One question at a time keeps answers in order, and a slow server skips to the newest drawing.
  async function refresh() {
    fill(thanks);
    isStale = pad.strokes().length > 0;
    if (!isStale) {
      timesEmptied += 1;
      show(null);
    }
    if (isAsking) return;
    isAsking = true;
    while (isStale && !signal?.aborted) {
      isStale = false;
      const asked = timesEmptied;
      const [guess, failure] = await ask(pad.strokes()).then(
        (answer) => [answer],
        (error) => [null, error.message],
      );
      if (asked === timesEmptied && !signal?.aborted) show(guess, failure);
    }
    isAsking = false;
  }

  function show(answer, failure = "") {
    const guess = answer?.label ? answer : null;
    render(guess);
    problem.textContent = failure;
    onGuess(guess);
  }

  function render(guess) {
    const text = guess ? (guess.sure ? guess.label : "Not sure") : "";
    if (verdict.textContent !== text) verdict.textContent = text;
    verdict.classList.toggle("unsure", guess?.sure === false);
    fill(evidence, guess && [sharesOf(guess), h("p.hint.doubt", guess.doubt), neighboursOf(guess)]);
    if (corrections) corrections.hidden = !guess;
  }

  async function correct(label) {
    if (isTeaching) return;
    isTeaching = true;
    try {
      await teach(pad.strokes(), label);
      refresh();
      fill(thanks, "Learned as ", h("bdi", label), ".");
    } catch (error) {
      problem.textContent = error.message;
    }
    isTeaching = false;
  }

  render(null);
  const element = h("div.live", h("div", verdict, pad.element, problem), h("div", evidence, corrections));
  return { element, refresh, offer, overlay: pad.overlay };
}
