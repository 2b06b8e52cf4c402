import { fill, h } from "../dom.js";
import { counted } from "../format.js";

export function createTooltip(model) {
  const element = h("div.tooltip", { hidden: true });

  function show(point, at, camera) {
    element.hidden = point < 0;
    if (point < 0) return;
    const { colouring } = model.store.state;
    const fields = new Set([
      ...model.ids,
      model.outcome,
      ...model.predictions,
      model.groupField(),
      colouring.field,
    ]);
    const stack = model.stacks.at(point);
    const line = (field) => [h("dt", field.name), h("dd", field.text(point) || "none")];
    fill(
      element,
      h("b", model.rowName(point)),
      h("dl", [...fields].map(line)),
      stack && h("p", `${counted(stack.points.length, "row")} share this position`),
    );
    placeTooltip(element, at, camera);
  }

  return { element, show };
}

/** Beside the pointer, on whichever side has room. */
export function placeTooltip(element, at, camera) {
  const [width, height] = [element.offsetWidth, element.offsetHeight];
  const left = at[0] + 16 + width > camera.width ? at[0] - 16 - width : at[0] + 16;
  const top = at[1] + 16 + height > camera.height ? at[1] - 16 - height : at[1] + 16;
  element.style.transform = `translate(${Math.max(left, 4)}px,${Math.max(top, 4)}px)`;
}
