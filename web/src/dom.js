// Strings only ever become text nodes or attribute values here, never markup.

/** h("button.quiet", { onclick }, "Text"): the attributes are optional, and null children are skipped. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return build(element, rest);
}

export function svg(tag, ...rest) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), rest);
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
}

export function onResize(element, signal, callback) {
  let last = "";
  const observer = new ResizeObserver(() => {
    const size = `${element.clientWidth} ${element.clientHeight}`;
    if (size !== last && element.clientWidth > 0) callback();
    last = size;
  });
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
}

/** A region that scrolls sideways on a small screen, and that the keyboard can reach. */
export function scroller(label, content) {
  return h("div.scroller", { tabindex: 0, role: "region", "aria-label": label }, content);
}

function build(element, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  for (const child of present(rest)) element.append(child);
  return element;
}

function present(children) {
  return children.flat(Infinity).filter((child) => (child ?? false) !== false && child !== "");
}
