// The model behind the flame graph and the table of methods: stacks, their costs, and the noise in them.

/**
 * @typedef {number[]} Counts samples in each fork: base's, then head's
 * @typedef {{ path: number[][], counts: Counts, width: number }} Stack the path holds rows of the profile's nodes
 * @typedef {{ base: number, head: number, change: number, noise: number, trend: "slower" | "faster" | "steady" }} Cost
 * @typedef {{ buckets: number[], rooted: boolean, inverted: boolean }} View
 */

// The columns of a row of the profile's nodes.
const [PARENT, NAME, INLINED, COUNTS] = [0, 1, 2, 4];

// Student's t for a two-sided 95%, by degrees of freedom. With none, the samples' own noise is all that is known.
const T_95 = [3, 12.71, 4.3, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23];

/** Whether it is compared with nothing. Its costs are then head's. @type {(profile: EventProfile) => boolean} */
export function isAlone(profile) {
  return profile.base.length === 0;
}

/** @type {(sum: Counts, counts: Counts) => Counts} */
export function addCounts(sum, counts) {
  for (let fork = 0; fork < counts.length; fork++) sum[fork] = (sum[fork] ?? 0) + counts[fork];
  return sum;
}

/** @type {(stacks: Stack[]) => Counts} */
function countsOf(stacks) {
  return stacks.reduce((sum, stack) => addCounts(sum, stack.counts), /** @type {Counts} */ ([]));
}

/**
 * A side's mean cost, and that mean's variance: the spread between forks, but never less than sampling alone gives.
 * @type {(counts: Counts, prices: number[], period: number) => { mean: number, variance: number }}
 */
function estimate(counts, prices, period) {
  const forks = prices.length;
  if (forks === 0) return { mean: 0, variance: Infinity }; // beside nothing, no change stands out
  const costs = prices.map((price, fork) => price * (counts[fork] ?? 0));
  const mean = costs.reduce((sum, cost) => sum + cost, 0) / forks;
  const spread = costs.reduce((sum, cost) => sum + (cost - mean) ** 2, 0) / Math.max(forks - 1, 1);
  const sampling = costs.reduce((sum, cost, fork) => sum + cost * prices[fork] * period, 0) / forks;
  return { mean, variance: Math.max(spread, sampling) / forks };
}

/** Whether it has one fork a side, so that nothing says how far forks differ. @type {(profile: EventProfile) => boolean} */
export function hasLoneForks({ base, head, unit }) {
  return base.length === 1 && head.length === 1 && (unit === "share" || unit.endsWith("/op"));
}

/**
 * Two forks of one build differ by far more than sampling does. So between lone forks a cost must double or halve, and
 * move by a twentieth of the whole.
 * @type {(profile: EventProfile, base: number, head: number) => number}
 */
function noiseOfLoneForks(profile, base, head) {
  return hasLoneForks(profile) ? Math.max(Math.min(base, head), profile.whole / 20) : 0;
}

/** @type {(profile: EventProfile, counts: Counts) => Cost} */
export function costOf(profile, counts) {
  const base = estimate(counts, profile.base, profile.period);
  const head = estimate(counts.slice(profile.base.length), profile.head, profile.period);
  const freedom = Math.min(Math.max(profile.base.length + profile.head.length - 2, 0), T_95.length - 1);
  const spread = T_95[freedom] * Math.sqrt(base.variance + head.variance);
  const noise = Math.max(spread, noiseOfLoneForks(profile, base.mean, head.mean));
  const change = head.mean - base.mean;
  const trend = Math.abs(change) <= noise ? "steady" : change > 0 ? "slower" : "faster";
  return { base: base.mean, head: head.mean, change, noise, trend };
}

/** The stacks of the view's buckets, outermost frame first. @type {(graph: Graph, profile: EventProfile, view: View) => Stack[]} */
export function stacksOf(graph, profile, view) {
  const withBuckets = view.buckets.some((bucket) => !graph.kept[bucket]) && view.buckets.length > 1;
  const stacks = [];
  for (const leaf of profile.nodes) {
    if (leaf.length === COUNTS) continue;
    const path = [];
    for (let node = leaf; node; node = profile.nodes[node[PARENT]]) path.push(node);
    const [bucket, ...frames] = path.reverse();
    if (!view.buckets.includes(bucket[NAME])) continue;
    const first = view.rooted ? frames.findIndex((node) => graph.names[node[NAME]][1]) : 0;
    const shown = frames.slice(Math.max(first, 0));
    const counts = leaf.slice(COUNTS);
    const { base, head } = costOf(profile, counts);
    // As wide as on its costlier side, so that what vanished keeps its place.
    stacks.push({ path: withBuckets ? [bucket, ...shown] : shown, counts, width: Math.max(base, head) });
  }
  return stacks;
}

/** @type {(stacks: Stack[], keyOf: (stack: Stack) => Iterable<number>) => Map<number, Stack[]>} */
function groupStacks(stacks, keyOf) {
  const groups = new Map();
  for (const stack of stacks) {
    for (const key of keyOf(stack)) {
      if (groups.has(key)) groups.get(key).push(stack);
      else groups.set(key, [stack]);
    }
  }
  return groups;
}

/** A node of the call tree. Children are found on demand: an inverted tree can have millions. */
export class Frame {
  /** @type {Frame[] | undefined} */
  #children;

  /**
   * @param {{ graph: Graph, profile: EventProfile, inverted: boolean }} tree
   * @param {Stack[]} stacks those that pass through this frame
   * @param {Frame | null} parent
   * @param {number} name an index into the graph's names; the root has none
   */
  constructor(tree, stacks, parent = null, name = -1) {
    this.tree = tree;
    this.stacks = stacks;
    this.parent = parent;
    this.name = name;
    /** @type {Graph["names"][number]} */
    this.entry = parent ? tree.graph.names[name] : ["all", 0];
    this.text = this.entry[0];
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
    this.width = stacks.reduce((sum, stack) => sum + stack.width, 0);
  }

  /** @param {Stack} stack @param {number} depth */
  #rowAt(stack, depth) {
    return stack.path.at(this.tree.inverted ? -depth : depth - 1);
  }

  /** The widest first. @returns {Frame[]} */
  get children() {
    if (!this.#children) {
      const groups = groupStacks(
        this.stacks,
        (stack) => this.#rowAt(stack, this.depth + 1)?.slice(NAME, NAME + 1) ?? [],
      );
      this.#children = [...groups].map(([name, stacks]) => new Frame(this.tree, stacks, this, name));
      this.#children.sort((a, b) => b.width - a.width);
    }
    return this.#children;
  }

  get cost() {
    return costOf(this.tree.profile, countsOf(this.stacks));
  }

  get selfCost() {
    return costOf(this.tree.profile, countsOf(this.stacks.filter((stack) => stack.path.length === this.depth)));
  }

  /** The share of a side's cost in which the JIT had inlined this frame. @param {"base" | "head"} side */
  inlined(side) {
    let [inlined, all] = [0, 0];
    for (const stack of this.parent ? this.stacks : []) {
      const cost = costOf(this.tree.profile, stack.counts)[side];
      inlined += (cost * (this.#rowAt(stack, this.depth)?.[INLINED + Number(side === "head")] ?? 0)) / 100;
      all += cost;
    }
    return all > 0 ? inlined / all : null;
  }
}

/** The samples of the stacks that hold one of these names. @type {(stacks: Stack[], names: Set<number>) => Counts} */
export function countsThrough(stacks, names) {
  return countsOf(stacks.filter((stack) => stack.path.some((node) => names.has(node[NAME]))));
}

/** The names in the stacks that reach project code; if none does, in all. @type {(graph: Graph, stacks: Stack[]) => Set<number>} */
export function namesIn(graph, stacks) {
  const ours = stacks.filter(({ path }) => path.some((node) => graph.names[node[NAME]]?.[1]));
  const names = new Set();
  for (const stack of ours.length ? ours : stacks) for (const node of stack.path) names.add(node[NAME]);
  return names;
}

/** The buckets in which one of these names occurs. @type {(profile: EventProfile, names: Set<number>) => Set<number>} */
export function bucketsWith(profile, names) {
  /** @type {number[]} */
  const bucketOf = [];
  const buckets = new Set();
  for (const [i, node] of profile.nodes.entries()) {
    bucketOf[i] = bucketOf[node[PARENT]] ?? node[NAME];
    if (node[PARENT] >= 0 && names.has(node[NAME])) buckets.add(bucketOf[i]);
  }
  return buckets;
}

/**
 * The frames that have one of these names and lie below no other such frame, the widest first. Each is given as the
 * names that lead to it from the root.
 * @type {(root: Frame, names: Set<number>) => number[][]}
 */
export function pathsTo(root, names) {
  /** @type {Map<string, { path: number[], width: number }>} */
  const found = new Map();
  for (const stack of root.stacks) {
    const all = stack.path.map((node) => node[NAME]);
    if (root.tree.inverted) all.reverse();
    const path = all.slice(0, all.findIndex((name) => names.has(name)) + 1);
    const key = path.join();
    if (path.length > 0) found.set(key, { path, width: (found.get(key)?.width ?? 0) + stack.width });
  }
  return [...found.values()].sort((a, b) => b.width - a.width).map(({ path }) => path);
}

/** In place of a relative's name: the stack begins or ends in the method itself. */
export const NO_RELATIVE = -1;

/**
 * A method's callers (step -1) or children (step 1), with the samples that pass between the two. Each stack counts
 * once, for the caller of the outermost call or the child of the innermost one, so that they add up under recursion.
 * @type {(stacks: Stack[], name: number, step: number) => { name: number, counts: Counts }[]}
 */
export function relativesOf(stacks, name, step) {
  const groups = groupStacks(stacks, ({ path }) => {
    const names = path.map((node) => node[NAME]);
    const place = step < 0 ? names.indexOf(name) : names.lastIndexOf(name);
    return place < 0 ? [] : [names[place + step] ?? NO_RELATIVE];
  });
  return [...groups].map(([relative, shared]) => ({ name: relative, counts: countsOf(shared) }));
}
