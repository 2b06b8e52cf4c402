// Plays, steps and scrubs through frames. Nothing moves on the page but what the step changed.
import { greatest, range } from "d3-array";
import { fill, h, onResize } from "../dom.js";
import { icon, iconButton } from "../icons.js";
import { createStage } from "./stage.js";

const SPEEDS = [0.5, 1, 2, 4];

export function player({ frames, labels }, context) {
  if (!frames.length) return h("p.hint", "There are no steps to show.");
  const last = frames.length - 1;
  const beat = Math.min(Math.max(20_000 / frames.length, 250), 1400);
  const calm = matchMedia("(prefers-reduced-motion: reduce)");
  let [place, timer] = [0, 0];
  const stage = createStage(frames, context);

  // Every step's words share one grid cell, which is therefore as tall as the longest.
  const words = frames.map(({ sentence, formula }) =>
    h("div", h("p.sentence", sentence), formula && h("p.formula", formula)),
  );
  const narration = h("div.narration", words);
  const spoken = h("p.spoken", { role: "status" });
  const counter = h("b.step-label", {
    style: `min-width:${greatest(labels, (label) => label.length).length}ch`,
  });
  const scrubber = h("input", {
    type: "range",
    min: 0,
    max: last,
    value: 0,
    "aria-label": "Step",
    oninput: () => jump(scrubber.valueAsNumber),
  });
  const speed = h(
    "select",
    { "aria-label": "Speed" },
    SPEEDS.map((value) => h("option", { value, selected: value === 1 }, `${value}×`)),
  );
  const play = h("button.play", { type: "button", onclick: toggle, disabled: last === 0 });
  const moves = {
    Home: () => jump(0),
    ArrowLeft: () => jump(place - 1),
    ArrowRight: () => jump(place + 1),
    End: () => jump(last),
  };
  const buttons = [
    iconButton("first", "First step", moves.Home),
    iconButton("previous", "Previous step", moves.ArrowLeft),
    iconButton("next", "Next step", moves.ArrowRight),
    iconButton("last", "Last step", moves.End),
  ];

  function show(next) {
    const glide = Math.abs(next - place) === 1 && !calm.matches;
    words[place].classList.remove("current");
    scrubber.value = place = next;
    words[place].classList.add("current");
    counter.textContent = labels[place];
    scrubber.setAttribute("aria-valuetext", labels[place]);
    // Not `disabled`, which would drop the keyboard's focus at either end.
    buttons.forEach((button, i) => button.setAttribute("aria-disabled", place === (i < 2 ? 0 : last)));
    stage.show(place, glide);
  }

  function jump(next) {
    setPlaying(false);
    show(Math.min(Math.max(next, 0), last));
    spoken.textContent = `${labels[place]}. ${frames[place].sentence}`;
  }

  function setPlaying(playing) {
    clearTimeout(timer);
    timer = playing ? setTimeout(advance, beat / speed.value) : 0;
    const name = playing ? "Pause" : "Play";
    if (play.textContent !== name) fill(play, icon(name.toLowerCase()), name);
  }

  function advance() {
    show(place + 1);
    setPlaying(place < last);
  }

  function toggle() {
    if (!timer && place === last) show(0);
    setPlaying(!timer && last > 0);
  }

  function onkeydown(event) {
    const { key, target } = event;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target !== scrubber && target.matches("input, select, .scroller")) return;
    const action = key === " " && !target.matches("button") ? toggle : moves[key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  // On a page of its own, the arrows work before anything has been clicked.
  const unclaimed = ({ target, key }) =>
    target === document.body && key.startsWith("Arrow") && document.querySelector(".player") === element;
  addEventListener("keydown", (event) => unclaimed(event) && onkeydown(event), { signal: context.signal });

  const transport = h("div.transport", play, h("div.segments", buttons), scrubber, counter, speed);
  const attributes = {
    tabindex: 0,
    role: "group",
    "aria-label": "Replay: arrow keys step, space plays",
    onkeydown,
  };
  const element = h("div.player", attributes, transport, narration, spoken, stage.element);
  const ruler = h("div");
  onResize(ruler, context.signal, () => stage.reserve(place));
  context.signal.addEventListener("abort", () => clearTimeout(timer));
  setPlaying(false);
  show(0);
  element.append(ruler);
  return [element, stepTable(frames, labels)];
}

function stepTable(frames, labels) {
  const row = (place) =>
    h(
      "tr",
      h("th", { scope: "row" }, labels[place]),
      h("td", frames[place].sentence),
      h("td", frames[place].formula),
    );
  const head = ["Step", "What happened", "Formula"].map((name) => h("th", { scope: "col" }, name));
  return h("table.steps", h("thead", h("tr", head)), h("tbody", range(frames.length).map(row)));
}
