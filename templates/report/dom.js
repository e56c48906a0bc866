// Elements are only ever built from nodes and text, so nothing in a report can become markup.

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} Attributes */

/** @type {(content: Content) => (Node | string)[]} */
function nodesOf(content) {
  if (Array.isArray(content)) return content.flatMap(nodesOf);
  return content ? [content] : [];
}

/** Replaces the element's children. @type {(element: Element, ...content: Content[]) => void} */
export function fill(element, ...content) {
  element.replaceChildren(...nodesOf(content));
}

/**
 * A function is a listener, and `--name` a CSS property, since the page's policy forbids style attributes.
 * @type {<E extends HTMLElement | SVGElement>(element: E, attributes: Attributes, content: Content) => E}
 */
function furnish(element, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, content);
  return element;
}

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K, attributes?: Attributes, ...content: Content[]) => HTMLElementTagNameMap[K]} */
export function h(tag, attributes = {}, ...content) {
  return furnish(document.createElement(tag), attributes, content);
}

/** @type {(tag: keyof SVGElementTagNameMap, attributes?: Attributes, ...content: Content[]) => SVGElement} */
export function svg(tag, attributes = {}, ...content) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content);
}

/** A sentence, with what stands in backticks as code. @type {(text: Words) => Content} */
export function say(text) {
  return text?.split("`").map((piece, i) => (i % 2 ? h("code", {}, piece) : piece));
}

/** @type {(url: Words, content: Content) => Content} */
export function link(url, content) {
  return url && content ? h("a", { href: url }, content) : content;
}

/** @type {(sentences: Words[] | undefined) => Content} */
export function bullets(sentences) {
  const items = (sentences ?? []).filter(Boolean).map((sentence) => h("li", {}, say(sentence)));
  return items.length > 0 && h("ul", {}, items);
}

/** A titled box, or nothing if it would be empty. @type {(title: string, ...content: Content[]) => Content} */
export function panel(title, ...content) {
  return nodesOf(content).length > 0 && h("section", { class: "panel" }, h("h3", {}, title), content);
}

/** @type {(title: string, content: Content) => Content} */
export function fold(title, content) {
  return content && h("details", {}, h("summary", {}, title), content);
}

/** Labelled facts; those without content are left out. @type {(rows: [string, Content][]) => Content} */
export function facts(rows) {
  const known = rows.filter(([, content]) => nodesOf(content).length > 0);
  return (
    known.length > 0 &&
    h(
      "dl",
      {},
      known.map(([label, content]) => [h("dt", {}, label), h("dd", {}, content)]),
    )
  );
}

/** Lets wide content scroll sideways, by keyboard too. @type {(label: string, content: Content) => HTMLElement} */
export function scroller(label, content) {
  return h("div", { class: "scroller", role: "group", "aria-label": label, tabindex: 0 }, content);
}

/** @type {(label: string, titles: string[], rows: Content[][]) => HTMLElement} */
export function table(label, titles, rows) {
  const head = h(
    "tr",
    {},
    titles.map((title) => h("th", { scope: "col" }, title)),
  );
  const body = rows.map((cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h("td", {}, cell)),
    ),
  );
  return scroller(label, h("table", {}, h("thead", {}, head), h("tbody", {}, body)));
}

/** @type {(entries: [swatch: string, label: Content][]) => HTMLElement} */
export function legend(entries) {
  const items = entries.map(([swatch, label]) =>
    h("li", {}, h("i", { class: `swatch ${swatch}` }), h("span", {}, label)),
  );
  return h("ul", { class: "legend" }, items);
}

function switchTheme() {
  const root = document.documentElement;
  root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
}

/** The top line of every page. */
export function brandBar() {
  const theme = h("button", { type: "button", id: "theme", click: switchTheme }, "◐ Light / dark");
  return h("div", {}, h("span", { class: "brand" }, "jmh", h("b", {}, "why")), theme);
}

/** @param {KeyboardEvent} event */
export function searchOnSlash(event) {
  const search = document.querySelector("input[type=search]");
  if (event.key !== "/" || !(search instanceof HTMLInputElement) || event.target === search) return;
  event.preventDefault();
  search.focus();
}
