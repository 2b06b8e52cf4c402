// What a report and a widget call. The app starts from app/index.js.
import { embeddedRequest } from "./embedded.js";
import { mount } from "./mount.js";

export { renderWidget } from "./widget.js";

/** Starts a report file, whose answers are the JSON text of `source`. */
export function openPage(element, source) {
  return mount(element, embeddedRequest(JSON.parse(source.textContent)));
}
