// What only services under load have: latency, throughput, pauses, their own metrics, waiting and memory.
import { facts, fold, h, legend, link, panel, table } from "./dom.js";
import { amount, isKnown, number, percent, signed, unqualified } from "./format.js";
import { lineChart } from "./lines.js";

/** @type {("base" | "head")[]} */
const BOTH_SIDES = ["base", "head"];

/** @type {(seconds: number) => string} */
const inSeconds = (seconds) => `${number(seconds)} s`;

/** @type {(sides: Sides, unit: string) => string} */
function fromTo({ base, head }, unit) {
  return isKnown(base) && isKnown(head) ? `${amount(base, unit)} → ${amount(head, unit)}` : "";
}

/** Each further nine is one step along the axis, as in HdrHistogram's own plots. @type {(scenario: Scenario) => Content} */
function latencyChart({ latency }) {
  const ticks = [0, 50, 90, 99, 99.9, 99.99].filter((tick) => latency.head.some(([at]) => at === tick && at > 0));
  return lineChart(
    {
      title: "Latency by percentile",
      caption: "The geometric mean of the triage samples.",
      unit: "ns",
      say: (at) => `p${at}`,
      place: (at) => -Math.log10(1 - at / 100),
      ticks,
    },
    BOTH_SIDES.map((side) => ({ side, points: latency[side] })),
  );
}

/** @type {(scenario: Scenario, key: "timeline" | "pauses") => { side: string, points: Point[] }[]} */
function tracesOf({ samples }, key) {
  return BOTH_SIDES.flatMap((side) => samples[side].map((sample) => ({ side, points: sample[key] ?? [] }))).filter(
    ({ points }) => points.length > 0,
  );
}

/** Only an HdrHistogram log tells how it went within a sample. @type {(scenario: Scenario) => Content} */
function throughputChart(scenario) {
  const title = "Throughput over time";
  const timelines = tracesOf(scenario, "timeline");
  if (timelines.some(({ points }) => points.length > 1))
    return lineChart(
      { title, caption: "A line for each of the first samples.", unit: "ops/s", say: inSeconds },
      timelines,
    );
  const count = scenario.samples.head.length;
  const ticks = scenario.samples.head.map((_, i) => i + 1).filter((at) => (at - 1) % Math.ceil(count / 6) === 0);
  return lineChart(
    {
      title,
      caption: "A point for each triage sample, in the order taken.",
      unit: "ops/s",
      say: (at) => `#${at}`,
      ticks,
    },
    BOTH_SIDES.map((side) => ({
      side,
      points: scenario.samples[side].map(({ throughput }, i) => /** @type {Point} */ ([i + 1, throughput ?? 0])),
    })),
  );
}

/** @type {(charts: Content[]) => Content} */
function withLegend(charts) {
  return (
    charts.some(Boolean) && [
      h("div", { class: "plots" }, charts),
      legend([
        ["of-base", "base (dashed)"],
        ["of-head", "head"],
      ]),
    ]
  );
}

/** @type {(scenario: Scenario) => Content} */
function loadPanel(scenario) {
  const pauses = tracesOf(scenario, "pauses");
  const axes = {
    title: "GC pauses",
    caption: "Each pause of the first samples.",
    unit: "ns",
    say: inSeconds,
    loose: true,
  };
  return panel(
    "Under load",
    facts([
      ["Throughput", fromTo(scenario.throughput, "ops/s")],
      ["CPU for a request", fromTo(scenario.cpu, "ns")],
      ["Failed requests", fromTo(scenario.failed, "share")],
      ["Time in GC pauses", pauses.length > 0 ? fromTo(scenario.paused, "share") : "None was logged."],
    ]),
    withLegend([latencyChart(scenario), throughputChart(scenario), lineChart(axes, pauses)]),
  );
}

/** @type {(label: string, title: string, rows: (Named & { lock?: boolean })[], unit: string) => Content} */
function ranking(label, title, rows, unit) {
  const cells = rows.map(({ name, base, head, lock }) => [
    [h("code", { title: name }, unqualified(name)), lock && [" ", h("span", { class: "tag" }, "lock")]],
    amount(base, unit),
    amount(head, unit),
    signed(amount((head ?? NaN) - (base ?? NaN), unit)),
  ]);
  return rows.length > 0 && table(label, [title, "Base", "Head", "Change"], cells);
}

/** @type {(scenario: Scenario) => Content} */
function waitingPanel({ waiting }) {
  if (!waiting) return null;
  const [idle, blocked] = [waiting.idle_threads.head ?? NaN, waiting.blocked_threads.head ?? NaN];
  const share = percent(idle / (idle + blocked));
  return panel(
    "Where requests wait",
    ranking("Blocked time", "Blocked in", waiting.frames, "ns/op") || h("p", {}, "No request was seen to wait."),
    h(
      "p",
      { class: "faint" },
      `Left out: ${number(idle)} threads that wait for work, which is ${share} of head's waiting.`,
    ),
    fold("The threads that wait for work", ranking("Idle threads", "Waiting in", waiting.idle, "")),
  );
}

/** @type {(scenario: Scenario) => Content} */
function memoryPanel({ memory }) {
  if (!memory) return null;
  const dumps = memory.heap_dumps.map((path) =>
    h("li", {}, link(`./${path.split("/").map(encodeURIComponent).join("/")}`, h("code", {}, path))),
  );
  return panel(
    "The live heap",
    h("p", {}, `After a full collection at the end of the load: ${fromTo(memory.live, "B")}.`),
    ranking("Live objects", "Class", memory.classes, "B"),
    fold("Where the live objects were allocated, by samples", ranking("Allocation sites", "Method", memory.sites, "B")),
    fold("Heap dumps, which may hold secrets", dumps.length > 0 && h("ul", {}, dumps)),
  );
}

/** @type {(scenario: Scenario) => Content} */
export function scenarioPanels(scenario) {
  const metrics = scenario.metrics.map((metric) =>
    lineChart(
      { title: metric.name, unit: metric.rate ? "a second" : /_bytes\b/.test(metric.name) ? "B" : "", say: inSeconds },
      BOTH_SIDES.map((side) => ({ side, points: metric[side] })),
    ),
  );
  return [
    loadPanel(scenario),
    waitingPanel(scenario),
    memoryPanel(scenario),
    panel("The services' own metrics", withLegend(metrics)),
  ];
}
