import { h } from "../dom.js";

export function text({ paragraphs, tone }) {
  if (tone === "list" || (tone === "warning" && paragraphs.length > 1)) {
    return h(
      "ul",
      paragraphs.map((each) => h("li", each)),
    );
  }
  const body = h(
    "div.prose",
    paragraphs.map((each) => h("p", each)),
  );
  return tone === "quotable" ? [body, copyButton(body)] : body;
}

export function figures(panel) {
  const figure = ({ label, value, detail }) =>
    h("div", h("dt", label), h("dd.value", value), h("dd.detail", detail));
  return h("dl", panel.figures.map(figure));
}

function copyButton(body) {
  const status = h("span.hint", { role: "status" });
  async function copy() {
    try {
      await navigator.clipboard.writeText(body.innerText);
      status.textContent = "Copied.";
    } catch {
      getSelection().selectAllChildren(body);
      status.textContent = "The text is selected: copy it with your keyboard.";
    }
  }
  return h("div.actions", h("button", { type: "button", onclick: copy }, "Copy text"), status);
}
