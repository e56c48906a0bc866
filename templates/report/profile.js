// One benchmark's profiles: the controls, and the flame graph and table that they steer.
import { fill, h, legend } from "./dom.js";
import { costText, FlameGraph, trendOf } from "./flame.js";
import { amount, counted, number, percent } from "./format.js";
import { MethodTable } from "./methods.js";
import { costOf, countsThrough, Frame, isAlone, stacksOf } from "./tree.js";

/** @type {Record<string, string>} */
const EVENT_TITLES = {
  cpu: "CPU",
  wall: "Wall clock",
  alloc: "Allocation",
  lock: "Locks",
  live: "Live heap",
  goroutine: "Goroutines",
  mutex: "Mutexes",
  block: "Blocking",
};

/** The choices of whose work to show, the usual one first. @type {(graph: Graph) => [string, number[]][]} */
function bucketChoices(graph) {
  const sampled = new Set(graph.events.flatMap((profile) => profile.methods.map(([bucket]) => bucket)));
  const all = [...sampled].sort();
  const kept = all.filter((bucket) => graph.kept[bucket]);
  /** @type {[string, number[]][]} */
  const choices = all.map((bucket) => [graph.names[bucket][0], [bucket]]);
  if (kept.length > 1) choices.unshift(["all the benchmark's work", kept]);
  if (all.length > Math.max(kept.length, 1)) choices.push(["everything", all]);
  return choices;
}

/** @type {(profile: EventProfile) => string} */
function comparisonOf({ base, head, unit }) {
  const width = unit === "share" ? "the share of the samples" : unit.endsWith("/op") ? "cost per operation" : "cost";
  const part = unit === "share" || unit.endsWith("/op") ? "fork" : "period";
  const noise =
    base.length + head.length > 2
      ? `The noise floor comes from the spread between ${number(base.length)} base and ${counted(head.length, `head ${part}`)}.`
      : `With one ${part} a side only sampling noise is known, and ${part}s differ by more than that.`;
  return `Width is ${width} on the costlier side. ${noise}`;
}

/** @type {(profile: EventProfile) => string} */
function caveatsOf(profile) {
  const { stacks, pruned_stacks, pruned_share, labels = [], label_count = 0 } = profile;
  const sentences = [
    isAlone(profile) ? "Width is cost, with callees." : comparisonOf(profile),
    label_count > labels.length &&
      `The list holds the costliest ${labels.length} of ${counted(label_count, "label")}; --label chooses any other.`,
    pruned_stacks > 0 &&
      `Pruned: ${number(pruned_stacks)} of ${counted(stacks, "stack")}, with ${percent(pruned_share)} of the cost, ` +
        "have their rarest frames folded into [pruned frames]. The table's costs are exact.",
  ];
  return sentences.filter(Boolean).join(" ");
}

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

export class ProfileExplorer {
  /** @type {import("./tree.js").Stack[]} */
  #stacks = [];

  /** @param {Graph} graph @param {Cause[]} causes those still standing @param {CodeChange[]} bytecode */
  constructor(graph, causes, bytecode) {
    this.graph = graph;
    this.choices = bucketChoices(graph);
    this.event = graph.events[0];
    this.profile = this.event; // or its part with the chosen label
    this.labels = h("select", { "aria-label": "Label", change: () => this.#choose(this.event, this.labels.value) });
    this.view = {
      buckets: this.choices[0]?.[1] ?? [],
      rooted: graph.names.some(([, isProject]) => isProject),
      inverted: false,
    };

    this.search = h("input", {
      type: "search",
      placeholder: "Search frames  ( / )",
      "aria-label": "Search frames",
      input: () => this.#onSearch(),
    });
    this.reset = h("button", { type: "button", click: () => this.#zoomOut() }, "Reset zoom");
    this.found = h("p", { class: "found", role: "status" });
    this.caveats = h("p", { class: "caveats faint" });
    const edits = new Map(bytecode.map(({ name, change }) => [name, change]));
    this.table = new MethodTable(edits, (name) => this.#find(name));
    const blamed = causes
      .map((cause) => cause.method)
      .filter((method) => graph.names.some(([text]) => text === method));
    this.flame = new FlameGraph(blamed, (frame) => {
      this.reset.disabled = !frame.parent;
      this.table.open(frame.name);
    });

    /** @type {[string, string][]} */
    const trends = [
      ["slower", "▲ costs more"],
      ["faster", "▼ costs less"],
      ["faster vanished", "vanished"],
      ["steady", "within the noise"],
    ];
    /** @type {[string, string][]} */
    const keys = isAlone(this.event)
      ? [
          ["own", "project code"],
          ["steady", "libraries and the runtime"],
        ]
      : trends;
    if (blamed.length > 0) keys.push(["blamed", "named as a cause"]);
    const viewport = h("div", { class: "viewport" }, this.flame.element);
    const graphPart = [this.#controls(), this.found, this.flame.inspector, viewport, legend(keys), this.caveats];
    this.element = h("div", { class: "profile" }, graphPart, h("h4", {}, "Hottest methods"), this.table.element);
    this.#choose(this.event, "");
  }

  /** Shows an event, with that label if it has it. @param {EventProfile} event @param {string} label */
  #choose(event, label) {
    const parts = event.labels ?? [];
    this.event = event;
    this.profile = parts.find((part) => part.label === label) ?? event;
    const options = [event, ...parts].map((part) =>
      h("option", { value: part.label ?? "", selected: part === this.profile }, part.label ?? "any label"),
    );
    fill(this.labels, options);
    this.labels.hidden = parts.length === 0;
    this.#redraw();
  }

  #controls() {
    const events = this.graph.events.map((profile) => {
      const change = () => this.#choose(profile, this.labels.value);
      const radio = h("input", { type: "radio", name: "event", checked: profile === this.profile, change });
      return h(
        "label",
        {},
        radio,
        Object.hasOwn(EVENT_TITLES, profile.event) ? EVENT_TITLES[profile.event] : profile.event,
      );
    });
    const buckets = h(
      "select",
      {
        "aria-label": "Whose work to show",
        change: () => this.#setView({ buckets: this.choices[buckets.selectedIndex][1] }),
      },
      this.choices.map(([title]) => h("option", {}, title)),
    );
    /** @type {(key: "rooted" | "inverted", title: string) => HTMLElement} */
    const toggle = (key, title) =>
      h(
        "label",
        {},
        h("input", {
          type: "checkbox",
          checked: this.view[key],
          change: () => this.#setView({ [key]: !this.view[key] }),
        }),
        title,
      );
    const switcher = h("div", { class: "switcher", role: "radiogroup", "aria-label": "Event" }, events);
    return h(
      "div",
      { class: "controls" },
      switcher,
      buckets,
      this.labels,
      toggle("rooted", "Root at project code"),
      toggle("inverted", "Inverted"),
      this.search,
      this.reset,
    );
  }

  /** @param {Partial<import("./tree.js").View>} change */
  #setView(change) {
    Object.assign(this.view, change);
    this.#redraw();
  }

  #redraw() {
    const { graph, profile, view } = this;
    this.#stacks = stacksOf(graph, profile, view);
    this.table.show({ graph, profile, view, stacks: this.#stacks });
    this.flame.zoom(new Frame({ graph, profile, inverted: view.inverted }, this.#stacks));
    fill(this.caveats, this.#stacks.length > 0 ? caveatsOf(profile) : "This profile has no samples of that work.");
    this.#onSearch();
  }

  #zoomOut() {
    this.flame.zoomOut();
    this.flame.element.focus({ preventScroll: true });
  }

  /** @param {Set<number> | null} names */
  #mark(names) {
    this.flame.mark(names);
    const counts = names ? countsThrough(this.#stacks, names) : [];
    if (counts.length === 0) return fill(this.found, names && "No frame matches.");
    const cost = costOf(this.profile, counts);
    const change = !isAlone(this.profile) && trendOf(cost, amount(cost.change, this.profile.unit));
    fill(this.found, `Stacks that match cost ${costText(this.profile, cost)} `, change);
  }

  #onSearch() {
    const names = namesMatching(this.graph, this.search.value);
    this.#mark(names);
    this.table.filter(names);
  }

  /** @param {number} name */
  #find(name) {
    this.search.value = this.graph.names[name][0];
    this.#zoomOut();
    this.#mark(new Set([name]));
    this.table.open(name);
    this.element.scrollIntoView({ block: "start" });
  }
}
