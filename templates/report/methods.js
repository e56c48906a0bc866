// The sortable table of the hottest methods, with each one's callers and children.
import { fill, h, scroller } from "./dom.js";
import { costText, trendOf } from "./flame.js";
import { number, scaleFor, shortName } from "./format.js";
import { addCounts, costOf, isAlone, namesIn, relativesOf } from "./tree.js";

/**
 * @typedef {import("./tree.js").Cost} MethodCost
 * @typedef {{ name: number, text: string, self: MethodCost, inclusive: MethodCost }} Method
 * @typedef {{ graph: Graph, profile: EventProfile, view: import("./tree.js").View, stacks: import("./tree.js").Stack[] }} Shown
 * @typedef {["self" | "inclusive", "base" | "head" | "change"]} Column
 */

const FIRST_ROWS = 12;
const RELATIVES_SHOWN = 6;
const NEGLIGIBLE = 0.002; // of the largest cost; such methods are listed only when searched for

/** @type {Column[]} */
const COLUMNS = [
  ["self", "base"],
  ["self", "head"],
  ["self", "change"],
  ["inclusive", "base"],
  ["inclusive", "head"],
  ["inclusive", "change"],
];

/** @type {(shown: Shown) => Method[]} */
function methodsOf({ graph, profile, view, stacks }) {
  /** @type {Map<number, number[]>} */
  const sums = new Map();
  for (const [bucket, name, ...counts] of profile.methods) {
    if (view.buckets.includes(bucket)) sums.set(name, addCounts(sums.get(name) ?? [], counts));
  }
  const forks = profile.base.length + profile.head.length;
  const methods = [...sums].map(([name, counts]) => ({
    name,
    text: graph.names[name][0],
    self: costOf(profile, counts.slice(0, forks)),
    inclusive: costOf(profile, counts.slice(forks)),
  }));
  if (!view.rooted) return methods;
  const inView = namesIn(graph, stacks);
  return methods.filter(({ name, self }) => inView.has(name) || self.base + self.head > 0);
}

export class MethodTable {
  /** @type {Shown | null} */
  #shown = null;
  /** @type {Method[]} */
  #methods = [];
  /** @type {Set<number> | null} */
  #matches = null;
  #opened = -1;
  #limit = FIRST_ROWS;
  #columns = COLUMNS;
  #column = COLUMNS[2];
  #descending = true;

  /** @param {Map<string, string>} edits how each changed method changed @param {(name: number) => void} onFind */
  constructor(edits, onFind) {
    this.edits = edits;
    this.onFind = onFind;
    this.element = h("div", { class: "methods" });
  }

  /** @param {Shown} shown */
  show(shown) {
    this.#shown = shown;
    this.#methods = methodsOf(shown);
    this.#columns = COLUMNS.filter(([, figure]) => figure === "head" || !isAlone(shown.profile));
    if (!this.#columns.includes(this.#column)) this.#column = this.#columns[0];
    this.#draw();
  }

  /** Lists only these names; null lists all. @param {Set<number> | null} names */
  filter(names) {
    this.#matches = names;
    this.#draw();
  }

  /** Shows a method's callers and children; -1 shows none. @param {number} name */
  open(name) {
    this.#opened = name;
    this.#draw();
  }

  /** @param {Column} column */
  #sort(column) {
    this.#descending = column !== this.#column || !this.#descending;
    this.#column = column;
    this.#draw();
  }

  #showMore() {
    this.#limit *= 4;
    this.#draw();
  }

  #draw() {
    const shown = this.#shown;
    if (!shown) return;
    const [kind, figure] = this.#column;
    /** @type {(method: Method) => number} */
    const weight = ({ inclusive }) => Math.max(inclusive.base, inclusive.head);
    const largest = Math.max(0, ...this.#methods.map(weight));
    const listed = this.#methods.filter(
      (method) =>
        method.name === this.#opened || (this.#matches?.has(method.name) ?? weight(method) >= largest * NEGLIGIBLE),
    );
    listed.sort((a, b) => (a[kind][figure] - b[kind][figure]) * (this.#descending ? -1 : 1));
    const rows = listed.filter(({ name }, i) => i < this.#limit || name === this.#opened);

    // A scale one step finer than the total's, so that small methods are not all zeros.
    const [unit, divisor] = scaleFor(largest / 10, shown.profile.unit);
    const body = rows.map((method) => [
      this.#row(method, shown.graph.names[method.name], divisor),
      method.name === this.#opened && this.#relatives(shown),
    ]);

    const focused = this.element.contains(document.activeElement) && document.activeElement?.id;
    const more = { id: "more-methods", type: "button", click: () => this.#showMore() };
    fill(
      this.element,
      scroller("Methods", h("table", {}, this.#heading(unit), h("tbody", {}, body))),
      listed.length === 0 && h("p", { class: "faint" }, "None of the hottest methods matches."),
      listed.length > rows.length && h("button", more, `Show more (${listed.length - rows.length} left)`),
    );
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }

  /** @param {string} unit */
  #heading(unit) {
    const order = this.#descending ? "descending" : "ascending";
    const perGroup = this.#columns.length / 2;
    const sorters = this.#columns.map((column) => {
      const button = {
        id: `sort-${column.join("-")}`,
        type: "button",
        "aria-label": column.join(" cost, "),
        click: () => this.#sort(column),
      };
      return h(
        "th",
        { scope: "col", "aria-sort": column === this.#column && order },
        h("button", button, perGroup > 1 ? column[1] : "cost"),
      );
    });
    const groups = ["Self", "With callees"].map((title) =>
      h("th", { scope: "colgroup", colspan: perGroup }, unit ? `${title}, ${unit}` : title),
    );
    return h("thead", {}, h("tr", {}, h("th", { scope: "col", rowspan: 2 }, "Method"), groups), h("tr", {}, sorters));
  }

  /** @param {Method} method @param {Graph["names"][number]} entry @param {number} divisor */
  #row(method, entry, divisor) {
    const isOpen = method.name === this.#opened;
    const edit = this.edits.get(method.text);
    const toggle = {
      id: `method-${method.name}`,
      type: "button",
      title: method.text,
      "aria-expanded": String(isOpen),
      click: () => this.open(isOpen ? -1 : method.name),
    };
    const cells = this.#columns.map(([kind, figure]) => {
      const text = number(Math.round((method[kind][figure] / divisor) * 100) / 100);
      return h("td", {}, figure === "change" && text !== "0" ? trendOf(method[kind], text) : text);
    });
    const name = h(
      "th",
      { scope: "row" },
      h("button", toggle, shortName(entry)),
      entry[2] && h("small", { class: "source faint" }, entry[2]),
      edit && h("span", { class: "tag" }, edit),
    );
    return h("tr", { class: isOpen && "open" }, name, cells);
  }

  /** @param {Shown} shown */
  #relatives({ graph, profile, stacks }) {
    const opened = this.#opened;
    /** @type {(title: string, step: number) => HTMLElement} */
    const column = (title, step) => {
      const relatives = relativesOf(stacks, opened, step).map(({ name, counts }) => ({
        name,
        ...costOf(profile, counts),
      }));
      relatives.sort((a, b) => Math.max(b.base, b.head) - Math.max(a.base, a.head));
      const items = relatives.slice(0, RELATIVES_SHOWN).map((relative) => {
        const text = graph.names[relative.name][0];
        const isListed = this.#methods.some(({ name }) => name === relative.name);
        const jump = {
          id: `method-${relative.name}${step > 0 ? "-child" : "-caller"}`,
          type: "button",
          title: text,
          disabled: !isListed,
          click: () => this.#jump(relative.name),
        };
        const sides = costText(profile, relative);
        return h(
          "li",
          {},
          h("button", jump, shortName(graph.names[relative.name])),
          h("span", { class: `trend ${relative.trend}` }, sides),
        );
      });
      const rest = relatives.length - items.length;
      return h(
        "div",
        {},
        h("h5", {}, title),
        h("ul", {}, items),
        (rest > 0 || items.length === 0) &&
          h("p", { class: "faint" }, rest ? `and ${rest} more` : "None in this view."),
      );
    };
    const find = h(
      "button",
      { id: "find-method", type: "button", class: "action", click: () => this.onFind(opened) },
      "Show in the graph",
    );
    const about = h("p", {}, h("code", {}, graph.names[opened][0]), find);
    return h(
      "tr",
      { class: "relatives" },
      h("td", { colspan: this.#columns.length + 1 }, h("div", {}, about, column("Callers", -1), column("Children", 1))),
    );
  }

  /** @param {number} name */
  #jump(name) {
    this.open(name);
    document.getElementById(`method-${name}`)?.focus();
  }
}
