import { h } from "./dom.js";
import { count, counted } from "./format.js";
import { iconButton } from "./icons.js";

/** Controls that hand `draw` one page at a time of whatever list `show` was last given. */
export function pager(size, noun, draw) {
  let [items, first] = [[], 0];
  const status = h("span.hint", { role: "status" });
  const previous = iconButton("previous", `Previous ${noun}s`, () => turn(first - size));
  const next = iconButton("next", `Next ${noun}s`, () => turn(first + size));
  const buttons = h("div.segments", previous, next);

  function turn(start) {
    first = start;
    const page = items.slice(first, first + size);
    draw(page);
    buttons.hidden = items.length <= size;
    const part = buttons.hidden ? "" : `${count(first + 1)}–${count(first + page.length)} of `;
    status.textContent = part + counted(items.length, noun);
    previous.disabled = first === 0;
    next.disabled = first + size >= items.length;
  }

  function show(list) {
    items = list;
    turn(0);
  }

  return { element: h("div.pager", status, buttons), show };
}
