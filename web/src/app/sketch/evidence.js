// Why a guess is what it is: each label's share, and the nearest drawings with their part in it.
import { h } from "../../dom.js";
import { percent } from "../../format.js";
import { thumbnail } from "./thumbnail.js";

const MOST_SHARES = 3;
const MOST_NEAREST = 10;

/** A network or a forest answers without the neighbours, which then have no weight. */
const neighboursVoted = ({ nearest }) => nearest[0]?.weight !== null;

export function sharesOf(guess) {
  const row = ({ label, share }) =>
    h(
      "li",
      h("bdi", label),
      h("progress", { value: share, "aria-hidden": "true" }),
      h("span.numeric", percent(share)),
    );
  const shown = guess.shares.filter(({ share }) => share > 0).slice(0, MOST_SHARES);
  return [
    h("h3", neighboursVoted(guess) ? "Votes" : "The classifier's shares"),
    h("ul.votes", shown.map(row)),
  ];
}

export function neighboursOf(guess) {
  const { nearest, generated } = guess;
  const item = ({ label, path, weight }) =>
    h("li", thumbnail(path, 56), h("bdi", label), weight !== null && h("span", percent(weight)));
  const which = nearest.length > MOST_NEAREST ? ` (${MOST_NEAREST} of ${nearest.length})` : "";
  const part = neighboursVoted(guess) ? "and their votes" : "which do not vote";
  return [
    h("h3", `Nearest ${generated ? "generated " : ""}drawings${which}, ${part}`),
    h("ul.sketches", nearest.slice(0, MOST_NEAREST).map(item)),
  ];
}
