// The differential flame graph: a frame is as wide as its cost, and coloured by how that changed.
import { facts, fill, h } from "./dom.js";
import { amount, percent, shortName, signed } from "./format.js";
import { isAlone } from "./tree.js";

/**
 * @typedef {import("./tree.js").Frame} TreeFrame
 * @typedef {{ frame: TreeFrame, left: number, width: number }} Placed as fractions of the graph's width
 */

const MOST_FRAMES = 2500;
const NARROWEST = 0.002;
const NARROWEST_WITH_LABEL = 0.015;
const NARROWEST_REVEALED = 0.12;
const ROWS_OF_SLIVERS = 2;
const TREND_MARKS = { slower: "▲", faster: "▼", steady: "" };

/** The zoomed frame, its ancestors, and as many rows below as fit the budget. @type {(zoomed: TreeFrame) => Placed[]} */
function placeFrames(zoomed) {
  const placed = [{ frame: zoomed, left: 0, width: 1 }];
  for (let i = 0; i < placed.length && placed.length < MOST_FRAMES; i++) {
    let left = placed[i].left;
    for (const frame of placed[i].frame.children) {
      const width = frame.width / zoomed.width;
      if (!(width >= NARROWEST)) break;
      placed.push({ frame, left, width });
      left += width;
    }
  }
  // A deep stack of slivers would leave a large blank under the rest; zooming in shows it.
  const deepest = placed.findLast(({ width }) => width >= NARROWEST_WITH_LABEL)?.frame.depth ?? 0;
  while (placed[placed.length - 1].frame.depth > deepest + ROWS_OF_SLIVERS) placed.pop();
  for (let frame = zoomed.parent; frame; frame = frame.parent) placed.unshift({ frame, left: 0, width: 1 });
  return placed;
}

/** "▲ +310 ns/op". @type {(cost: import("./tree.js").Cost, figure: string) => HTMLElement} */
export function trendOf(cost, figure) {
  return h("span", { class: `trend ${cost.trend}` }, `${TREND_MARKS[cost.trend]} ${signed(figure)}`.trim());
}

/** "100 ns/op → 400 ns/op", or one figure. @type {(profile: EventProfile, cost: import("./tree.js").Cost) => string} */
export function costText(profile, { base, head }) {
  return (isAlone(profile) ? [head] : [base, head]).map((cost) => amount(cost, profile.unit)).join(" → ");
}

/** @type {(frame: TreeFrame) => Content} */
function describeFrame(frame) {
  const { cost, tree } = frame;
  const alone = isAlone(tree.profile);
  const noise = `${cost.trend === "steady" ? "within the " : ""}noise ±${amount(cost.noise, tree.profile.unit)}`;
  const inlined = [frame.inlined("base"), frame.inlined("head")].slice(Number(alone));
  const novelty = cost.base === 0 ? "only on head" : cost.head === 0 && "only on base";
  return [
    h("p", {}, h("code", {}, frame.text), !alone && novelty && h("span", { class: "tag" }, novelty)),
    facts([
      ["Cost", costText(tree.profile, cost)],
      ["Change", !alone && [trendOf(cost, amount(cost.change, tree.profile.unit)), ` (${noise})`]],
      ["Self", !tree.inverted && frame.parent && costText(tree.profile, frame.selfCost)],
      ["Hottest line", frame.entry[2]],
      ["Inlined", inlined.some(Boolean) && inlined.map((share) => percent(share) || "none").join(" → ")],
    ]),
  ];
}

export class FlameGraph {
  /** What is drawn, row by row. @type {Map<TreeFrame, HTMLElement>} */
  #boxes = new Map();
  /** @type {TreeFrame | null} */
  #current = null;
  /** @type {Set<number> | null} */
  #matches = null;

  /** @param {Words[]} blamed the methods to outline @param {(frame: TreeFrame) => void} onZoom */
  constructor(blamed, onZoom) {
    this.blamed = blamed;
    this.onZoom = onZoom;
    this.inspector = h("div", { class: "inspector", "aria-live": "polite" });
    this.element = h("div", {
      class: "flame",
      role: "tree",
      tabindex: 0,
      "aria-label": "Flame graph. Arrow keys move, Enter zooms in, Escape zooms out.",
      keydown: (event) => this.#onKey(event),
    });
  }

  /** @param {TreeFrame} zoomed */
  zoom(zoomed) {
    const placed = placeFrames(zoomed);
    this.#boxes = new Map(
      placed.map((place, i) => [place.frame, this.#box(place, i, place.frame.depth < zoomed.depth)]),
    );
    fill(this.element, [...this.#boxes.values()]);
    this.element.style.setProperty("--rows", String(placed[placed.length - 1].frame.depth + 1));
    this.mark(this.#matches);
    this.#point(zoomed);
    this.onZoom(zoomed);
  }

  zoomOut() {
    const [root] = this.#boxes.keys();
    this.zoom(root);
  }

  /** Zooms in no further than it takes to read the frame, and selects it. @param {TreeFrame} frame */
  reveal(frame) {
    let zoomed = frame;
    while (zoomed.parent && frame.width >= zoomed.parent.width * NARROWEST_REVEALED) zoomed = zoomed.parent;
    this.zoom(zoomed);
    if (!this.#boxes.has(frame)) this.zoom(frame);
    this.#point(frame);
    this.#boxes.get(frame)?.classList.add("selected");
    this.#boxes.get(frame)?.scrollIntoView({ block: "center" });
  }

  /** Fades all but the frames of these names and their callees; null fades none. @param {Set<number> | null} names */
  mark(names) {
    this.#matches = names;
    this.element.classList.toggle("searching", names !== null);
    const lit = new Set();
    for (const [frame, box] of this.#boxes) {
      const matches = names?.has(frame.name) ?? false;
      if (matches || lit.has(frame.parent)) lit.add(frame);
      box.classList.toggle("match", matches);
      box.classList.toggle("below-match", !matches && lit.has(frame));
    }
  }

  /** @param {Placed} place @param {number} index @param {boolean} isAncestor */
  #box({ frame, left, width }, index, isAncestor) {
    const cost = frame.cost;
    const kinds = [
      cost.trend,
      isAlone(frame.tree.profile) && frame.entry[1] && "own",
      cost.head === 0 && "vanished",
      isAncestor && "ancestor",
      this.blamed.includes(frame.text) && "blamed",
    ];
    const change =
      cost.trend !== "steady" && width > 0.12 && trendOf(cost, amount(cost.change, frame.tree.profile.unit));
    const attributes = {
      id: `frame-${index}`,
      class: ["frame", ...kinds.filter(Boolean)].join(" "),
      role: "treeitem",
      "aria-level": frame.depth + 1,
      "aria-label": frame.text,
      "--left": left,
      "--width": width,
      "--row": frame.depth,
      "--strength": Math.abs(cost.change) / frame.width || 0,
      click: () => this.zoom(frame),
      pointermove: () => frame !== this.#current && this.#point(frame),
    };
    return h("div", attributes, width >= NARROWEST_WITH_LABEL && [h("span", {}, shortName(frame.entry)), change]);
  }

  /** @param {TreeFrame} frame */
  #point(frame) {
    const box = this.#boxes.get(frame);
    this.element.querySelector(".current")?.classList.remove("current");
    box?.classList.add("current");
    this.element.setAttribute("aria-activedescendant", box?.id ?? "");
    this.#current = frame;
    fill(this.inspector, describeFrame(frame));
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const current = this.#current;
    if (!current || event.altKey || event.ctrlKey || event.metaKey) return;
    const drawn = [...this.#boxes.keys()];
    const row = drawn.filter((frame) => frame.depth === current.depth);
    /** @type {Record<string, TreeFrame | null | undefined>} */
    const moves = {
      ArrowUp: current.parent,
      ArrowDown: drawn.find((frame) => frame.parent === current),
      ArrowLeft: row[row.indexOf(current) - 1],
      ArrowRight: row[row.indexOf(current) + 1],
    };
    if (event.key in moves) {
      const next = moves[event.key] ?? current;
      this.#point(next);
      this.#boxes.get(next)?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter" || event.key === " ") this.zoom(current);
    else if (event.key === "Escape") this.zoomOut();
    else return;
    event.preventDefault();
  }
}
