// The page: the verdicts, the chosen benchmark, and what belongs to the whole run.
import { intervalPlotter } from "./charts.js";
import { brandBar, bullets, facts, fill, fold, h, link, panel, say, searchOnSlash, table } from "./dom.js";
import { findingView, verdictChip } from "./finding.js";
import { counted, isKnown, number, percent, signed, unqualified } from "./format.js";

/** @type {Page} */
const page = JSON.parse(document.getElementById("data")?.textContent ?? "");
const { report, outline } = page;
const benchmarks = report.benchmarks ?? [];
const CHANGES_UNFOLDED = 12;
const CHANGES_AT_ONCE = 200;
const DOUBTS_SHOWN = 3;

/** Why a verdict is open and what would settle it, and where to read what went wrong. */
function openEnds() {
  const open = outline.findings.filter(({ index }) => benchmarks[index].verdict === "inconclusive");
  const doubts = open.slice(0, DOUBTS_SHOWN).map(({ index, label }) => {
    const { reason, forks = [] } = benchmarks[index];
    const disturbed = forks.filter((fork) => fork.disturbed).length;
    const noise =
      disturbed > 0 &&
      ` Other work on the host disturbed ${disturbed === forks.length ? "all" : `${disturbed} of`} its ${counted(forks.length, "fork")}.`;
    return h("p", { class: "alert" }, h("code", {}, label), ": ", say(reason), noise);
  });
  const logs = (report.run?.logs ?? []).map((path) => [
    " ",
    link(`./${path.split("/").map(encodeURIComponent).join("/")}`, h("code", {}, path)),
  ]);
  const unfinished = open.length > 0 || (report.status ?? "complete") !== "complete";
  return [doubts, unfinished && logs.length > 0 && h("p", { class: "logs" }, "Logs, beside this page:", logs)];
}

function masthead() {
  /** @type {(side: "base" | "head", url: Words) => Content} */
  const commit = (side, url) =>
    report[side]?.commit && [`${side} `, link(url, h("code", {}, report[side].commit.slice(0, 10)))];
  const scope = [
    [report.run?.repository, report.run?.pr].filter(Boolean).join(" #"),
    commit("base", outline.base_url),
    commit("head", outline.head_url),
    report.run?.dirty && "with uncommitted edits",
    outline.spent,
  ].filter(Boolean);
  return h(
    "header",
    { class: "masthead" },
    brandBar(),
    h("h1", {}, outline.headline),
    h(
      "p",
      { class: "scope faint" },
      scope.map((part) => h("span", {}, part)),
    ),
    [...outline.alerts, ...(report.warnings ?? [])].map((alert) => alert && h("p", { class: "alert" }, say(alert))),
    outline.quoted_log ? h("pre", { class: "hunk", tabindex: 0 }, outline.quoted_log) : null,
    openEnds(),
  );
}

function verdicts() {
  if (outline.findings.length < 2) return null;
  const plot = intervalPlotter(benchmarks);
  const rows = outline.findings.map((told) => {
    const benchmark = benchmarks[told.index];
    const flagged =
      isKnown(benchmark.flagged_slowdown) && `× flagged at ${signed(percent(benchmark.flagged_slowdown))}`;
    return h(
      "a",
      { href: `#benchmark-${told.index}`, "data-verdict": benchmark.verdict },
      h("span", {}, h("code", {}, told.label), h("small", {}, say(told.why))),
      verdictChip(benchmark, told),
      plot(benchmark),
      h("span", {}, told.slowdown, h("small", {}, flagged)),
    );
  });
  return h("nav", { class: "panel verdicts", "aria-label": "Benchmarks" }, rows);
}

function bytecode() {
  const { changed, changes } = outline;
  const listing = h("div");
  /** @type {(count: number) => void} */
  const list = (count) => {
    const rows = changes
      .slice(0, count)
      .map(({ name, change, size, place, url }) => [
        h("code", { title: name }, unqualified(name)),
        change,
        size && `${number(size.base) || "none"} → ${number(size.head) || "none"}`,
        link(url, say(place)),
      ]);
    const more = { type: "button", click: () => list(count * 4) };
    fill(
      listing,
      rows.length > 0 && table("Changed methods", ["Method", "Change", "Bytes", "Source"], rows),
      changes.length > count && h("button", more, `Show more (${number(changes.length - count)} left)`),
    );
  };
  list(CHANGES_AT_ONCE);
  if (!changed) return null;
  return changes.length > CHANGES_UNFOLDED && benchmarks.length > 0
    ? fold(changed, listing)
    : [h("p", { class: "faint" }, `${changed}.`), listing];
}

function heatMaps() {
  const items = (report.heat_maps ?? []).map(({ side, recording, file }) =>
    h("li", {}, `${side}: `, link(`./${encodeURIComponent(file)}`, h("code", {}, recording))),
  );
  return items.length > 0 && h("ul", {}, items);
}

const chosen = h("section", { class: "finding" });

// The address names the benchmark, so that a link to it can be shared and Back works.
function showChosen() {
  const told = outline.findings.find(({ index }) => location.hash === `#benchmark-${index}`) ?? outline.findings[0];
  if (!told) return;
  fill(chosen, findingView(page, told, benchmarks[told.index]));
  for (const row of document.querySelectorAll(".verdicts a")) {
    row.setAttribute("aria-current", String(row.getAttribute("href") === `#benchmark-${told.index}`));
  }
}

document.title = `jmhwhy: ${outline.headline}`;
document.body.append(
  h(
    "main",
    {},
    masthead(),
    verdicts(),
    panel("Since the last run", bullets(outline.earlier)),
    chosen,
    panel("Heat maps of the recordings", heatMaps()),
    panel("Changed bytecode", bytecode()),
    panel("Notes", bullets(report.notes)),
    panel("Review of the configuration", bullets(report.review)),
    panel("How it was measured", facts(outline.provenance.map(({ label, text }) => [label, say(text)]))),
  ),
);
showChosen();
addEventListener("hashchange", showChosen);
addEventListener("keydown", searchOnSlash);
