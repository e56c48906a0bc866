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
  const rows = (report.bytecode ?? []).map(({ name, descriptor, change, size, file, line }, i) => [
    h("code", { title: `${name}${descriptor ?? ""}` }, unqualified(name)),
    change,
    size && `${number(size.base) || "none"} → ${number(size.head) || "none"}`,
    file && link(outline.sources[i], h("code", {}, [file.split("/").pop(), line].filter(Boolean).join(":"))),
  ]);
  if (rows.length === 0) return null;
  const changes = table("Changed methods", ["Method", "Change", "Bytes", "Source"], rows);
  return rows.length > CHANGES_UNFOLDED && benchmarks.length > 0
    ? fold(counted(rows.length, "method"), changes)
    : changes;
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
