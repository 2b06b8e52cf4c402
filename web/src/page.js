import { h } from "./dom.js";
import { icon, iconButton } from "./icons.js";
import { panel } from "./panels/index.js";
import { themeButton } from "./theme.js";

export async function page(scene, context) {
  const { channels } = context;
  const sections = await Promise.all(scene.sections.map((each) => section(each, context)));
  const goTo = (element) => {
    element.scrollIntoView();
    element.focus({ preventScroll: true });
  };
  const links = scene.sections.map(
    ({ short_title }, place) =>
      short_title && h("button", { type: "button", onclick: () => goTo(sections[place]) }, short_title),
  );
  return [
    h(
      "header.top-bar",
      h("span.brand", "pellucid"),
      h("nav", { "aria-label": "Sections" }, links),
      themeButton(channels),
      iconButton("print", "Print", () => print()),
    ),
    h(
      "main",
      h(
        "div.masthead",
        h("div", h("p.source", scene.subtitle), h("h1", scene.title)),
        scene.notice && h("p.notice", icon("lock"), scene.notice),
      ),
      sections,
    ),
  ];
}

async function section({ title, lead, panels }, context) {
  return h(
    "section.section",
    { tabindex: -1 },
    title && h("div.section-head", h("h2", title), lead && h("p", lead)),
    h("div.panels", await Promise.all(panels.map((each) => panel(each, context)))),
  );
}
