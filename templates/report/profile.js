// One benchmark's profiles: the controls, and the flame graph and table that they steer.
import { fill, h, legend } from "./dom.js";
import { FlameGraph } from "./flame.js";
import { counted, number, percent } from "./format.js";
import { MethodTable } from "./methods.js";
import { FrameSearch } from "./search.js";
import { bucketsWith, countsThrough, Frame, hasLoneForks, isAlone, stacksOf } from "./tree.js";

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
function comparisonOf(profile) {
  const { base, head, unit } = profile;
  const width = unit === "share" ? "the share of the samples" : unit.endsWith("/op") ? "cost per operation" : "cost";
  const part = unit === "share" || unit.endsWith("/op") ? "fork" : "period";
  const noise =
    base.length + head.length > 2
      ? `The noise floor comes from the spread between ${number(base.length)} base and ${counted(head.length, `head ${part}`)}.`
      : hasLoneForks(profile)
        ? "With one fork a side, a frame is coloured only if its cost doubled or halved, and moved by a twentieth of the whole."
        : "With one period a side only sampling noise is known, and periods differ by more than that.";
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

/** @type {(profile: EventProfile) => [string, string][]} */
function coloursOf(profile) {
  if (isAlone(profile))
    return [
      ["own", "project code"],
      ["steady", "libraries and the runtime"],
    ];
  const inShares = profile.unit === "share";
  return [
    ["slower", inShares ? "▲ a larger share" : "▲ costs more"],
    ["faster", inShares ? "▼ a smaller share" : "▼ costs less"],
    ["faster vanished", "vanished"],
    ["steady", "within the noise"],
  ];
}

export class ProfileExplorer {
  /** What the user chose. A search may lead to another view. @type {import("./tree.js").View} */
  #chosen;
  /** @type {import("./tree.js").View} */
  #view;
  /** @type {Frame | null} */
  #root = null;

  /** @param {Graph} graph @param {Cause[]} causes those still standing @param {CodeChange[]} changes */
  constructor(graph, causes, changes) {
    this.graph = graph;
    this.choices = bucketChoices(graph);
    this.event = graph.events[0];
    this.profile = this.event; // or its part with the chosen label
    this.#chosen = {
      buckets: this.choices[0]?.[1] ?? [],
      rooted: graph.names.some(([, isProject]) => isProject),
      inverted: false,
    };
    this.#view = this.#chosen;
    this.blamed = causes.flatMap(({ method }) => (method && this.has(method) ? [method] : []));

    this.labels = h("select", { "aria-label": "Label", change: () => this.#choose(this.event, this.labels.value) });
    this.buckets = h(
      "select",
      {
        "aria-label": "Whose work to show",
        change: () => this.#setView({ buckets: this.choices[this.buckets.selectedIndex][1] }),
      },
      this.choices.map(([title]) => h("option", {}, title)),
    );
    this.rooted = h("input", { type: "checkbox", change: () => this.#setView({ rooted: this.rooted.checked }) });
    this.inverted = h("input", { type: "checkbox", change: () => this.#setView({ inverted: this.inverted.checked }) });
    this.radios = graph.events.map((profile) =>
      h("input", { type: "radio", name: "event", change: () => this.#choose(profile, this.labels.value) }),
    );
    this.reset = h("button", { type: "button", click: () => this.#zoomOut() }, "Reset zoom");
    this.search = new FrameSearch(
      graph,
      () => this.#onSearch(),
      (frame) => {
        this.flame.reveal(frame);
        this.table.open(frame.name);
      },
    );
    const edits = new Map(changes.map(({ name, change }) => [name, change]));
    this.table = new MethodTable(edits, this.blamed, (name) => this.showFrame(graph.names[name][0]));
    this.flame = new FlameGraph(this.blamed, (frame) => {
      this.reset.disabled = !frame.parent;
      this.table.open(frame.name);
    });

    this.colours = h("div");
    this.caveats = h("p", { class: "caveats faint" });
    const viewport = h("div", { class: "viewport" }, this.flame.element);
    const graphPart = [this.#controls(), this.search.element, this.flame.inspector, viewport, this.colours];
    const tablePart = [h("h4", {}, "Hottest methods"), this.table.element];
    this.element = h("div", { class: "profile" }, graphPart, this.caveats, tablePart);
    this.#choose(this.event, "");
  }

  /** Whether some event has a frame of that method. @param {string} method */
  has(method) {
    return this.graph.names.some(([text]) => text === method);
  }

  /** Selects the method's widest frame. @param {string} method */
  showFrame(method) {
    this.#turnTo(method);
    this.search.step(1);
    this.flame.element.focus({ preventScroll: true });
  }

  /** Opens the method's row. @param {string} method */
  showRow(method) {
    this.table.jump(this.#turnTo(method));
  }

  /** Searches for the method, in another event if this one lacks it. Returns its name's index. @param {string} method */
  #turnTo(method) {
    const name = this.graph.names.findIndex(([text]) => text === method);
    const other = [this.profile, ...this.graph.events].find((each) => bucketsWith(each, new Set([name])).size > 0);
    this.search.set(name);
    if (other && other !== this.profile) this.#choose(other, "");
    this.#onSearch();
    return name;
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
    const events = this.graph.events.map(({ event }, i) =>
      h("label", {}, this.radios[i], Object.hasOwn(EVENT_TITLES, event) ? EVENT_TITLES[event] : event),
    );
    return h(
      "div",
      { class: "controls" },
      h("div", { class: "switcher", role: "radiogroup", "aria-label": "Event" }, events),
      this.buckets,
      this.labels,
      h("label", {}, this.rooted, "Root at project code"),
      h("label", {}, this.inverted, "Inverted"),
      this.search.box,
      this.reset,
    );
  }

  /** @param {Partial<import("./tree.js").View>} change */
  #setView(change) {
    this.#chosen = { ...this.#view, ...change };
    this.#view = this.#chosen;
    this.#redraw();
  }

  #redraw() {
    const { graph, profile } = this;
    const view = this.#view;
    const stacks = stacksOf(graph, profile, view);
    this.#root = new Frame({ graph, profile, inverted: view.inverted }, stacks);
    this.buckets.selectedIndex = this.choices.findIndex(([, buckets]) => buckets === view.buckets);
    this.rooted.checked = view.rooted;
    this.radios[graph.events.indexOf(this.event)].checked = true;
    this.table.show({ graph, profile, view, stacks });
    this.flame.zoom(this.#root);
    const colours = coloursOf(profile);
    fill(this.colours, legend(this.blamed.length > 0 ? [...colours, ["blamed", "named as a cause"]] : colours));
    fill(this.caveats, stacks.length > 0 ? caveatsOf(profile) : "This profile has no samples of that work.");
    this.#mark();
  }

  #zoomOut() {
    this.flame.zoomOut();
    this.flame.element.focus({ preventScroll: true });
  }

  #mark() {
    this.flame.mark(this.search.names);
    this.table.filter(this.search.names);
    if (this.#root) this.search.lookIn(this.#root);
  }

  /** The user's own view if it has a match, or none has. Else the nearest that has one. @param {Set<number>} names */
  #viewWith(names) {
    const holding = bucketsWith(this.profile, names);
    const buckets = [this.#chosen.buckets, ...this.choices.map(([, each]) => each)].find((each) =>
      each.some((bucket) => holding.has(bucket)),
    );
    if (!buckets) return this.#chosen;
    const view = { ...this.#chosen, buckets };
    const shown = countsThrough(stacksOf(this.graph, this.profile, view), names).length > 0;
    return shown ? view : { ...view, rooted: false };
  }

  #onSearch() {
    const view = this.search.names ? this.#viewWith(this.search.names) : this.#chosen;
    const same = view.buckets === this.#view.buckets && view.rooted === this.#view.rooted;
    this.#view = view;
    if (same) this.#mark();
    else this.#redraw();
  }
}
