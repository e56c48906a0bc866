// Small charts. Their horizontal places are percentages, so they need no redrawing when the page is resized.
import { facts, fold, h, legend, say, svg } from "./dom.js";
import { amount, isKnown, number, percent, scaleFor, signed, unqualified } from "./format.js";

/** @typedef {{ label: string, forks: { time: number, disturbed?: boolean | null }[], band?: Figure[] }} Arm */

const ARM_HEIGHT = 36;

/** @type {(low: number, high: number) => (value: number) => string} */
export function scaleOver(low, high) {
  return (value) => `${Math.min(Math.max((value - low) / (high - low), 0), 1) * 100}%`;
}

/** Round figures within a range. @type {(low: number, high: number) => number[]} */
export function ticksOver(low, high) {
  const rough = (high - low) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

/** The geometric mean, since forks are compared by ratio. @type {(arm: Arm) => number} */
function centreOf({ forks }) {
  return Math.exp(forks.reduce((sum, { time }) => sum + Math.log(time), 0) / forks.length);
}

/** @type {(fork: Arm["forks"][number]) => string} */
function describeFork({ time, disturbed }) {
  return `${amount(time, "ns/op")}${disturbed ? " (disturbed)" : ""}`;
}

/** @type {(arm: Arm, y: number, x: (value: number) => string) => Content} */
function drawArm(arm, y, x) {
  const [from, to] = arm.band ?? [];
  const dots = arm.forks.map(({ time, disturbed }, i) => {
    const attributes = {
      class: `dot ${arm.label}${disturbed ? " disturbed" : ""}`,
      cx: x(time),
      cy: y + [0, -5, 5][i % 3],
      r: 4.5,
    };
    return svg("circle", attributes, svg("title", {}, `${arm.label} ${i + 1}: ${describeFork({ time, disturbed })}`));
  });
  const centre = x(centreOf(arm));
  return [
    isKnown(from) && isKnown(to) && svg("line", { class: `band ${arm.label}`, x1: x(from), x2: x(to), y1: y, y2: y }),
    svg("line", { class: "centre", x1: centre, x2: centre, y1: y - 13, y2: y + 13 }),
    dots,
  ];
}

/** Every fork's time per operation, an arm a row. @type {(title: string, caption: string, arms: Arm[]) => Content} */
function dotPlot(title, caption, arms) {
  const drawn = arms.filter((arm) => arm.forks.length > 0);
  if (drawn.length === 0) return null;
  const times = drawn.flatMap((arm) => arm.forks.map((fork) => fork.time));
  const [least, most] = [Math.min(...times), Math.max(...times)];
  // Wide enough that a trifling difference looks trifling, and for the interval unless that is vast.
  const ends = drawn.flatMap((arm) => arm.band ?? []).filter(isKnown);
  const low = Math.max(Math.min(least, ...ends), least / 2) - most * 0.05;
  const high = Math.min(Math.max(most, ...ends), most * 1.5) + most * 0.05;
  const x = scaleOver(Math.max(low, 0), high);
  const [unit, divisor] = scaleFor(most, "ns/op");
  const bottom = drawn.length * ARM_HEIGHT;
  const grid = ticksOver(Math.max(low, 0), high).map((tick) => [
    svg("line", { class: "grid", x1: x(tick), x2: x(tick), y1: 0, y2: bottom }),
    svg("text", { x: x(tick), y: bottom + 15 }, number(tick / divisor)),
  ]);
  /** @type {[string, string][]} */
  const scores = drawn.map((arm) => [arm.label, arm.forks.map(describeFork).join(", ")]);
  const plot = svg(
    "svg",
    { height: bottom + 20, role: "img", "aria-label": scores.map((score) => score.join(": ")).join("; ") },
    grid,
    drawn.map((arm, i) => drawArm(arm, (i + 0.5) * ARM_HEIGHT, x)),
  );
  const labels = h(
    "div",
    { "--height": `${ARM_HEIGHT}px` },
    drawn.map((arm) => h("span", {}, arm.label)),
    h("small", {}, unit),
  );
  return h(
    "figure",
    {},
    h("h4", {}, title),
    h("div", { class: "dots" }, labels, plot),
    h("figcaption", {}, say(caption), fold("Each fork's time", facts(scores))),
  );
}

/** @type {(benchmark: Benchmark, kind: string) => Arm[]} */
function armsOf(benchmark, kind) {
  return ["base", "head"].map((label) => ({
    label,
    forks: (benchmark.forks ?? [])
      .filter((fork) => fork.side === label && fork.kind === kind)
      .map((fork) => ({ time: fork.ns_per_op ?? 0, disturbed: fork.disturbed }))
      .filter(({ time }) => time > 0),
  }));
}

/** @type {(experiment: Experiment, caption: string) => Content} */
function proofPlot(experiment, caption) {
  /** @type {Arm[]} */
  const arms = ["base", "head", "patched"].map((label) => ({
    label,
    forks: (experiment.forks?.[label] ?? []).filter((time) => time > 0).map((time) => ({ time })),
  }));
  const [base, head] = arms.map(centreOf);
  arms[2].band = experiment.interval?.map((recovered) => head - (recovered ?? NaN) * (head - base));
  return dotPlot("Proof", `${caption[0].toUpperCase()}${caption.slice(1)}.`, arms);
}

/** @type {(benchmark: Benchmark, told: ToldFinding) => Content} */
export function forkPlots(benchmark, told) {
  const triage = armsOf(benchmark, "triage");
  triage[1].band = benchmark.interval?.map((slowdown) => centreOf(triage[0]) * (1 + (slowdown ?? NaN)));
  const plots = [
    dotPlot("Triage", told.triage.replace(/^Triage: /, ""), triage),
    ...(benchmark.experiments ?? []).map((experiment, i) => proofPlot(experiment, told.experiments[i])),
    dotPlot("Under the profiler", told.profiled.replace(/^Profiled: /, ""), armsOf(benchmark, "cpu")),
  ].filter(Boolean);
  /** @type {[string, string][]} */
  const keys = [
    ["fork", "one fork"],
    ["mean", "mean"],
    ["interval", "interval"],
  ];
  if (benchmark.forks?.some((fork) => fork.disturbed)) keys.push(["fork disturbed", "disturbed fork"]);
  return plots.length > 0 && [h("div", { class: "plots" }, plots), legend(keys)];
}

/** The slowdown, split into its causes and the rest. @type {(benchmark: Benchmark, told: ToldFinding) => Content} */
export function causeBar(benchmark, told) {
  const parts = (benchmark.causes ?? []).flatMap(({ method, share, cost }, i) => {
    if (!told.causes[i].named || told.causes[i].refuted || !isKnown(share) || share <= 0) return [];
    const label = [told.causes[i].category, method && [" in ", h("code", {}, unqualified(method))]];
    return [{ kind: `part-${i % 3}`, label, share, cost }];
  });
  if (parts.length === 0 && !(isKnown(benchmark.unexplained) && benchmark.verdict === "regression")) return null;
  const rest = 1 - parts.reduce((sum, part) => sum + part.share, 0);
  if (rest >= 0.005)
    parts.push({ kind: "part-rest", label: ["unexplained"], share: rest, cost: benchmark.unexplained });
  // Once an experiment has set the shares, the profiles' costs are no longer those shares of the slowdown.
  const proved = benchmark.causes?.some((cause) => cause.proof?.outcome === "confirmed");
  const segments = parts.map(({ kind, share }) =>
    h("div", { class: kind, "--share": share }, share >= 0.08 && percent(share)),
  );
  return [
    h("div", { class: "split", "aria-hidden": "true" }, segments),
    legend(
      parts.map(({ kind, label, share, cost }) => [
        kind,
        [
          label,
          ": ",
          [percent(share), !proved && signed(amount(cost, benchmark.cost_unit))].filter(Boolean).join(", "),
        ],
      ]),
    ),
  ];
}

/** Draws slowdowns with their intervals, all on one scale of ratios. @type {(benchmarks: Benchmark[]) => (benchmark: Benchmark) => Content} */
export function intervalPlotter(benchmarks) {
  /** @type {(slowdown: number) => number} */
  const logRatio = (slowdown) => Math.log(Math.max(1 + slowdown, 0.01));
  const points = benchmarks
    .flatMap((b) => [b.slowdown, b.flagged_slowdown])
    .filter(isKnown)
    .map(logRatio);
  const [least, most] = [Math.min(-0.05, ...points), Math.max(0.1, ...points)];
  const scale = scaleOver(least - (most - least) * 0.15, most + (most - least) * 0.15);
  /** @type {(slowdown: number) => string} */
  const x = (slowdown) => scale(logRatio(slowdown));
  return ({ slowdown, interval, flagged_slowdown: flagged }) => {
    const [low, high] = interval ?? [];
    return svg(
      "svg",
      { class: "forest", height: 24, "aria-hidden": "true" },
      svg("line", { class: "zero", x1: x(0), x2: x(0), y1: -10, y2: 34 }),
      isKnown(low) && isKnown(high) && svg("line", { class: "whisker", x1: x(low), x2: x(high), y1: 12, y2: 12 }),
      isKnown(flagged) && svg("text", { x: x(flagged), y: 16 }, "×"),
      isKnown(slowdown) && svg("circle", { cx: x(slowdown), cy: 12, r: 4.5 }),
    );
  };
}
