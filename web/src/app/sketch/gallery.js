// A row for each contributor. Thumbnails are made a strip at a time, as they come near the view.
import { fill, h } from "../../dom.js";
import { counted, percent } from "../../format.js";
import { neighboursOf } from "./evidence.js";
import { thumbnail } from "./thumbnail.js";

const STRIP = 8;

export function galleryView(studio, signal) {
  const { store } = studio;
  const { state } = store;
  const list = h("div.gallery-list", { tabindex: 0, role: "region", "aria-label": "Gallery" });
  const [jumps, chosen] = [h("div.actions"), h("div.gallery-chosen", { role: "status" })];
  const why = h("div.gallery-why");
  const unfilled = new WeakMap();
  let [rows, places] = [new Map(), new Map()];

  const fillStrip = (strip) => {
    unfilled.get(strip)?.();
    unfilled.delete(strip);
    nearView.unobserve(strip);
  };
  const nearView = new IntersectionObserver(
    (entries) => entries.forEach((entry) => entry.isIntersecting && fillStrip(entry.target)),
    { root: list, rootMargin: "500px" },
  );
  signal.addEventListener("abort", () => nearView.disconnect());

  const predictionFor = ({ id }) => state.model?.labels[state.model.points.predicted[state.rows.get(id)]];

  function tile(drawing, contributor) {
    const [predicted, flagged] = [predictionFor(drawing), drawing.flagged || contributor.flagged];
    const right = predicted === drawing.label;
    const title = `${drawing.label}${predicted ? `, taken for ${predicted}` : ""}${flagged ? ", flagged" : ""}`;
    return h(
      "button.gallery-tile",
      {
        ...{ type: "button", title, "aria-label": title, "data-id": drawing.id, "data-flagged": flagged },
        "data-verdict": predicted && (right ? "right" : "wrong"),
        "aria-pressed": String(drawing.id === state.selected),
        onclick: () => studio.select(drawing.id),
      },
      thumbnail(drawing.path),
      h("span", drawing.label),
      predicted && h("span.predicted", `${right ? "✓" : "✗"} ${predicted}`),
    );
  }

  function controls(kind, { id, flagged }, what) {
    const button = (text, onclick) =>
      h("button.link", { type: "button", "aria-label": `${text} ${what}`, onclick }, text);
    const remove = () => confirm(`Delete ${what}? This cannot be undone.`) && studio.remove(kind, id);
    return (
      !state.gallery.generated &&
      h(
        "div.actions",
        button(flagged ? "Unflag" : "Flag", () => studio.flag(kind, id, !flagged)),
        button("Delete", remove),
      )
    );
  }

  function row(contributor) {
    const { name, drawings } = contributor;
    const strips = Array.from({ length: Math.ceil(drawings.length / STRIP) }, (_, place) => {
      const own = drawings.slice(place * STRIP, (place + 1) * STRIP);
      const strip = h("div.gallery-strip", { "data-long": own.length > STRIP / 2 });
      unfilled.set(strip, () =>
        fill(
          strip,
          own.map((drawing) => tile(drawing, contributor)),
        ),
      );
      nearView.observe(strip);
      return strip;
    });
    const who = h(
      "div.gallery-who",
      h("b", { title: name, dir: "auto" }, name),
      controls("contributors", contributor, `all drawings by ${name}`),
    );
    return { strips, element: h("div.gallery-row", who, h("div", strips)) };
  }

  function draw({ gallery, model }) {
    if (!gallery) return fill(list, h("p.hint", "Loading the drawings…"));
    const isSplit = model?.source === gallery.source;
    const [kept, parts] = [rows, [[], []]];
    [rows, places] = [new Map(), new Map()];
    let testing = false;
    for (const contributor of gallery.contributors) {
      const { id, name, flagged, drawings } = contributor;
      // A row that has not changed keeps its elements, so drawings arriving from a class cause no flicker.
      const key = JSON.stringify([
        id,
        name,
        flagged,
        drawings.map((each) => [each.id, each.label, each.flagged, predictionFor(each)]),
      ]);
      const made = kept.get(key) ?? row(contributor);
      kept.delete(key);
      rows.set(key, made);
      drawings.forEach((drawing, place) =>
        places.set(drawing.id, { drawing, contributor, strip: made.strips[Math.floor(place / STRIP)] }),
      );
      // A contributor who is left out of the model stays beside the one before.
      const used = isSplit && drawings.find((drawing) => state.rows.has(drawing.id));
      if (used) testing = model.points.test[state.rows.get(used.id)];
      parts[Number(testing)].push(made.element);
    }
    for (const { strips } of kept.values()) strips.forEach((strip) => nearView.unobserve(strip));
    const names = isSplit ? ["Training", "Testing"] : ["Drawings"];
    const sections = names.map((name, part) =>
      h(
        "section",
        { "aria-label": name },
        h("h3", name, " ", h("small", counted(parts[part].length, "contributor"))),
        parts[part],
      ),
    );
    const [top, focused] = [list.scrollTop, document.activeElement];
    fill(list, sections);
    list.scrollTop = top;
    if (list.contains(focused)) focused.focus({ preventScroll: true });
    const jump = (name, part) =>
      h("button.link", { type: "button", onclick: () => (list.scrollTop = sections[part].offsetTop) }, name);
    fill(jumps, isSplit && names.map(jump));
  }

  function showSelected({ selected }) {
    list.querySelector('[aria-pressed="true"]')?.setAttribute("aria-pressed", "false");
    list.querySelector(`[data-id="${selected}"]`)?.setAttribute("aria-pressed", "true");
    if (!places.has(selected))
      return fill(
        chosen,
        h("span.hint", "Choose a drawing to find it on the chart. A test drawing also shows its evidence."),
      );
    const { drawing, contributor } = places.get(selected);
    fill(
      chosen,
      h("span", h("b", drawing.label), " by ", h("bdi", contributor.name)),
      controls("drawings", drawing, "this drawing"),
    );
  }

  store.watch(["gallery", "model"], draw);
  store.watch(["gallery", "selected"], showSelected);
  store.watch(["scoredGuess"], ({ scoredGuess: guess }) => {
    const verdict =
      guess &&
      h(
        "p",
        "Taken for ",
        h("b", h("bdi", guess.label)),
        ` with ${percent(guess.shares[0].share)}. `,
        guess.doubt,
      );
    fill(why, guess && [verdict, neighboursOf(guess)]);
    // It lies over the top of the list, so that nothing moves, but never over the drawing that it explains.
    const tile = list.querySelector('[aria-pressed="true"]');
    const above = tile ? tile.offsetTop - list.scrollTop : Infinity;
    const drop = above < why.offsetHeight ? Math.max(above + tile.offsetHeight + 4, 0) : 0;
    why.style.top = `${list.offsetTop + drop}px`;
  });
  store.watch(["reveal"], ({ reveal }) => {
    const strip = places.get(reveal)?.strip;
    if (!strip) return;
    fillStrip(strip);
    list.scrollTop = strip.offsetTop - (list.clientHeight - strip.offsetHeight) / 2;
  });
  return h("div.gallery", h("div.gallery-head", h("h2", "Gallery"), jumps), list, chosen, why);
}
