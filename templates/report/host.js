// The state of the host before and after each fork, and the forks' command lines.
import { fold, h, svg, table } from "./dom.js";
import { amount, counted, isKnown, number, percent } from "./format.js";

/** @typedef {{ key: keyof Conditions, title: string, ceiling: number, format: (value: Figure) => string }} Gauge */

/** A chart reaches at least the ceiling, so that a quiet host looks quiet. @type {Gauge[]} */
const GAUGES = [
  { key: "steal", title: "CPU steal", ceiling: 0.05, format: percent },
  { key: "load", title: "Load", ceiling: 2, format: number },
  {
    key: "memory_available",
    title: "Free memory",
    ceiling: 1,
    format: (bytes) => (isKnown(bytes) ? `${number(bytes / 2 ** 30)} GiB` : ""),
  },
];

/**
 * Before and after the fork. Steal is counted since boot, so for that it is the share during the fork.
 * @type {(fork: Fork, gauge: Gauge) => Figure[]}
 */
function readingsOf({ record }, { key }) {
  return key === "steal" ? [record?.steal] : [record?.before?.[key], record?.after?.[key]];
}

/** A bar for each reading. @type {(forks: Fork[], gauge: Gauge) => Content} */
function gaugeChart(forks, gauge) {
  const all = forks.flatMap((fork) => readingsOf(fork, gauge)).filter(isKnown);
  if (all.length === 0) return null;
  const top = Math.max(gauge.ceiling, ...all);
  const bars = forks.map((fork, i) =>
    readingsOf(fork, gauge).map((reading, after) => {
      const height = Math.max((reading ?? 0) / top, 0.02);
      const when = gauge.key === "steal" ? "during" : after ? "after" : "before";
      const title = `${fork.side}, ${fork.kind}: ${gauge.format(reading)} ${when}`;
      const shape = { class: fork.disturbed && "disturbed", x: i + after * 0.4, y: 1 - height, width: 0.36, height };
      return isKnown(reading) && svg("rect", shape, svg("title", {}, title));
    }),
  );
  const range = [...new Set([Math.min(...all), Math.max(...all)].map(gauge.format))].join(" to ");
  const chart = { viewBox: `0 0 ${forks.length} 1`, preserveAspectRatio: "none", height: 44, "aria-hidden": "true" };
  return h("figure", { class: "gauge" }, h("h4", {}, gauge.title), svg("svg", chart, bars), h("figcaption", {}, range));
}

/** @type {(fork: Fork, index: number) => Content[]} */
function forkRow(fork, index) {
  const command = fork.record?.command;
  return [
    [`${index + 1}. ${fork.side}, ${fork.kind}`, fork.disturbed && h("span", { class: "tag warning" }, "disturbed")],
    amount(fork.ns_per_op, "ns/op"),
    ...GAUGES.map((gauge) => readingsOf(fork, gauge).map(gauge.format).filter(Boolean).join(" → ")),
    fold("Show", command && h("pre", { class: "command" }, command)),
  ];
}

/** @type {(benchmark: Benchmark) => Content} */
export function hostConditions(benchmark) {
  const forks = (benchmark.forks ?? []).filter((fork) => fork.record);
  if (forks.length === 0) return null;
  forks.sort((a, b) => (a.record?.started ?? 0) - (b.record?.started ?? 0));
  const disturbed = forks.filter((fork) => fork.disturbed).length;
  const titles = ["Fork", "Time", ...GAUGES.map((gauge) => gauge.title), "Command"];
  const verdict = disturbed
    ? `${disturbed} ${disturbed === 1 ? "was" : "were"} disturbed, and marked so.`
    : "None was disturbed.";
  const corrected = benchmark.host_effect ? " The host's own speed changed, and the times are corrected for that." : "";
  return [
    h("p", {}, `Read before and after each of ${counted(forks.length, "fork")}. ${verdict}${corrected}`),
    h(
      "div",
      { class: "gauges" },
      GAUGES.map((gauge) => gaugeChart(forks, gauge)),
    ),
    fold("Every fork, with its command line", table("Forks", titles, forks.map(forkRow))),
  ];
}
