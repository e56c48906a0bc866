// The sortable table of the hottest methods.
import { fill, h, scroller } from "./dom.js";
import { trendOf } from "./flame.js";
import { number, scaleFor, shortName } from "./format.js";
import { methodDetails } from "./relatives.js";
import { addCounts, costOf, isAlone, namesIn } from "./tree.js";

/**
 * @typedef {import("./tree.js").Cost} MethodCost
 * @typedef {{ name: number, text: string, self: MethodCost, inclusive: MethodCost }} Method
 * @typedef {{ graph: Graph, profile: EventProfile, view: import("./tree.js").View, stacks: import("./tree.js").Stack[] }} Shown
 * @typedef {["self" | "inclusive", "base" | "head" | "change"]} Column
 */

const FIRST_ROWS = 12;
const NARROW = matchMedia("(width < 48rem)"); // there is room for a name and its growth; an open row has the rest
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
  #blamedFirst = true; // until the user sorts

  /**
   * @param {Map<string, string>} edits how each changed method changed
   * @param {string[]} blamed the methods that are named as causes
   * @param {(name: number) => void} onFind
   */
  constructor(edits, blamed, onFind) {
    this.edits = edits;
    this.blamed = blamed;
    this.onFind = onFind;
    this.scroller = scroller("Methods", null); // it stays, and so does its place
    this.footer = h("div");
    this.element = h("div", { class: "methods" }, this.scroller, this.footer);
    NARROW.addEventListener("change", () => this.#shown && this.show(this.#shown));
  }

  /** @param {Shown} shown */
  show(shown) {
    this.#shown = shown;
    this.#methods = methodsOf(shown);
    const only = isAlone(shown.profile) ? "head" : NARROW.matches && "change";
    this.#columns = COLUMNS.filter(([, figure]) => !only || figure === only);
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
    this.#blamedFirst = false;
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
    /** @type {(method: Method) => number} */
    const leads = ({ text }) => Number(this.#blamedFirst && this.blamed.includes(text));
    const listed = this.#methods.filter(
      (method) =>
        method.name === this.#opened ||
        (this.#matches?.has(method.name) ?? (leads(method) || weight(method) >= largest * NEGLIGIBLE)),
    );
    listed.sort((a, b) => leads(b) - leads(a) || (a[kind][figure] - b[kind][figure]) * (this.#descending ? -1 : 1));
    const rows = listed.filter(({ name }, i) => i < this.#limit || name === this.#opened);

    // A scale one step finer than the total's, so that small methods are not all zeros.
    const [unit, divisor] = scaleFor(largest / 10, shown.profile.unit);
    const body = rows.map((method) => [
      this.#row(method, shown.graph.names[method.name], divisor),
      method.name === this.#opened && this.#details(shown, method),
    ]);

    const focused = this.element.contains(document.activeElement) && document.activeElement?.id;
    const more = { id: "more-methods", type: "button", click: () => this.#showMore() };
    const { scrollLeft } = this.scroller;
    fill(this.scroller, h("table", {}, this.#heading(unit), h("tbody", {}, body)));
    this.scroller.scrollLeft = scrollLeft;
    fill(
      this.footer,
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
        h("button", button, perGroup > 1 || column[1] === "change" ? column[1] : "cost"),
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
      this.blamed.includes(method.text) && h("span", { class: "tag warning" }, "named as a cause"),
      edit && h("span", { class: "tag" }, edit),
    );
    return h("tr", { class: isOpen && "open" }, name, cells);
  }

  /** @param {Shown} shown @param {Method} method */
  #details(shown, method) {
    const details = methodDetails(shown, method, {
      isListed: (name) => this.#methods.some((each) => each.name === name),
      jump: (name) => this.jump(name),
      find: this.onFind,
    });
    return h("tr", { class: "relatives" }, h("td", { colspan: this.#columns.length + 1 }, details));
  }

  /** Opens a method's row, and goes there. @param {number} name */
  jump(name) {
    this.open(name);
    const toggle = document.getElementById(`method-${name}`);
    toggle?.focus({ preventScroll: true });
    toggle?.scrollIntoView({ block: "center" });
  }
}
