// The search box of a profile, with its count of matches and the steps from one to the next.
import { fill, h } from "./dom.js";
import { costText, trendOf } from "./flame.js";
import { amount, counted, number } from "./format.js";
import { costOf, countsThrough, isAlone, pathsTo } from "./tree.js";

/** The names that hold any of the query's |-separated parts. @type {(graph: Graph, query: string) => Set<number> | null} */
function namesMatching(graph, query) {
  const parts = query
    .toLowerCase()
    .split("|")
    .map((part) => part.trim())
    .filter(Boolean);
  if (parts.length === 0) return null;
  return new Set(
    graph.names.flatMap(([text], name) => (parts.some((part) => text.toLowerCase().includes(part)) ? [name] : [])),
  );
}

export class FrameSearch {
  /** What is searched for; null for nothing. @type {Set<number> | null} */
  names = null;
  /** @type {import("./tree.js").Frame | null} */
  #root = null;
  /** @type {number[][]} */
  #paths = [];
  #selected = -1;

  /** @param {Graph} graph @param {() => void} onChange @param {(frame: import("./tree.js").Frame) => void} onSelect */
  constructor(graph, onChange, onSelect) {
    this.graph = graph;
    this.onSelect = onSelect;
    this.box = h("input", {
      type: "search",
      placeholder: "Search frames  ( / )",
      "aria-label": "Search frames",
      input: () => {
        this.names = namesMatching(graph, this.box.value);
        onChange();
      },
      keydown: (event) => event.key === "Enter" && this.step(event.shiftKey ? -1 : 1),
    });
    this.status = h("p", { role: "status" });
    this.steps = h(
      "span",
      {},
      h("button", { type: "button", click: () => this.step(-1) }, "Previous"),
      h("button", { type: "button", click: () => this.step(1) }, "Next"),
    );
    this.element = h("div", { class: "found" }, this.status, this.steps);
  }

  /** Searches for that name alone. @param {number} name */
  set(name) {
    this.box.value = this.graph.names[name][0];
    this.names = new Set([name]);
  }

  /** Finds the matches in a tree. @param {import("./tree.js").Frame} root */
  lookIn(root) {
    this.#root = root;
    this.#paths = this.names ? pathsTo(root, this.names) : [];
    this.#selected = -1;
    this.#describe();
  }

  /** Selects the next narrower match (1) or the next wider one (-1), and goes round. @param {number} by */
  step(by) {
    const count = this.#paths.length;
    if (!this.#root || count === 0) return;
    this.#selected = (Math.max(this.#selected, by < 0 ? 0 : -1) + by + count) % count;
    let frame = this.#root;
    for (const name of this.#paths[this.#selected]) frame = frame.children.find((each) => each.name === name) ?? frame;
    this.#describe();
    this.onSelect(frame);
  }

  #describe() {
    const count = this.#paths.length;
    this.element.hidden = !this.names;
    this.steps.hidden = count === 0;
    if (!this.#root || !this.names || count === 0) return fill(this.status, this.names && "No frame matches.");
    const { profile } = this.#root.tree;
    const cost = costOf(profile, countsThrough(this.#root.stacks, this.names));
    const where =
      this.#selected < 0
        ? `${counted(count, "frame")} ${count === 1 ? "matches" : "match"}`
        : `Match ${number(this.#selected + 1)} of ${number(count)}`;
    const change = !isAlone(profile) && trendOf(cost, amount(cost.change, profile.unit));
    fill(this.status, `${where}. Stacks that match cost ${costText(profile, cost)} `, change);
  }
}
