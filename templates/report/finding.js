// All that is known of one benchmark: its causes, its forks, its profiles and its host.
import { causeBar, forkPlots } from "./charts.js";
import { bullets, facts, fold, h, link, panel, say } from "./dom.js";
import { percent, unqualified } from "./format.js";
import { hostConditions } from "./host.js";
import { ProfileExplorer } from "./profile.js";
import { scenarioPanels } from "./scenario.js";

/** @type {(benchmark: Benchmark, told: ToldFinding) => HTMLElement} */
export function verdictChip(benchmark, told) {
  return h("span", { class: "verdict", "data-verdict": benchmark.verdict }, told.verdict);
}

/** A unified hunk with head's line numbers, and the blamed line marked. @type {(cause: Cause) => Content} */
function hunkOf({ hunk, line }) {
  if (!hunk) return null;
  let next = NaN;
  const rows = hunk
    .trimEnd()
    .split("\n")
    .map((text) => {
      const header = /^@@ -\S+ \+(\d+)/.exec(text);
      if (header) next = Number(header[1]);
      const names = /^(---|\+\+\+) (a\/|b\/|\/dev\/null)/.test(text);
      const kind = header || names ? "header" : text[0] === "+" ? "added" : text[0] === "-" ? "removed" : "context";
      const number = (kind === "added" || kind === "context") && next++;
      return h("span", { class: number === line ? `${kind} here` : kind, "data-line": number || null }, `${text}\n`);
    });
  return h("pre", { class: "hunk", tabindex: 0 }, h("code", {}, rows));
}

/** @type {(title: string, patch: Words | undefined) => Content} */
function patchOf(title, patch) {
  return patch ? fold(title, hunkOf({ hunk: patch.replace(/^(diff --git|index) .*\n/gm, "") })) : null;
}

/** @type {(method: Words, explorer: ProfileExplorer | null) => Content} */
function waysToProfile(method, explorer) {
  if (!method || !explorer?.has(method)) return null;
  return h(
    "p",
    { class: "ways" },
    h("button", { type: "button", click: () => explorer.showFrame(method) }, "Show its frame"),
    h("button", { type: "button", click: () => explorer.showRow(method) }, "Show its row"),
  );
}

/** @type {(cause: Cause, told: Partial<ToldCause>, wasRun: boolean, explorer: ProfileExplorer | null) => HTMLElement} */
function causeCard(cause, told, wasRun, explorer) {
  const { method, dependency, proof } = cause;
  const named = told.named ?? true;
  const versions = dependency && [dependency.base, dependency.head].filter(Boolean).join(" → ");
  const where = [
    link(told.url, say(told.place)),
    cause.commit && ["commit ", link(told.commit_url, h("code", {}, cause.commit.slice(0, 10)))],
    dependency && [h("code", {}, dependency.name), ` ${versions}`],
  ].filter(Boolean);

  const words = [
    h(
      "p",
      { class: "standing" },
      told.standing,
      proof?.outcome === "confirmed" && h("span", { class: "tag proved" }, "✓ confirmed by experiment"),
    ),
    named && h("h3", {}, told.category, method && [" in ", h("code", { title: method }, unqualified(method))]),
    cause.summary && h("p", { class: "summary" }, say(cause.summary)),
    facts([
      ["Where", where.map((part, i) => [i > 0 && " · ", part])],
      ["Proof", named && wasRun && say(told.proof)],
      ["Fix", !told.refuted && say(cause.fix)],
    ]),
    named && waysToProfile(method, explorer),
    fold("Evidence", bullets(cause.evidence)),
    patchOf("What the experiment undid in the dependency", cause.dependency_patch),
    patchOf("The patch, which restores the speed and may undo wanted behaviour", cause.patch),
  ];
  return h(
    "article",
    { class: "panel cause", "data-standing": told.standing },
    h("div", {}, words),
    !told.refuted && hunkOf(cause),
  );
}

/** @type {(page: Page, told: ToldFinding, benchmark: Benchmark) => ProfileExplorer | null} */
function explorerOf({ outline, graphs }, told, benchmark) {
  const graph = graphs?.[told.index];
  const standing = (benchmark.causes ?? []).filter((_, i) => told.causes[i].named && !told.causes[i].refuted);
  return graph ? new ProfileExplorer(graph, standing, outline.changes) : null;
}

/** @type {(benchmark: Benchmark, told: ToldFinding) => HTMLElement} */
function headingOf(benchmark, told) {
  const outcome =
    benchmark.verdict === "regression" && h("span", { class: "trend slower" }, `${percent(benchmark.slowdown)} slower`);
  const about = [benchmark.name, benchmark.mode, benchmark.suite, benchmark.tier && `tier ${benchmark.tier}`];
  return h(
    "header",
    {},
    h("h2", {}, h("code", {}, told.label), outcome || verdictChip(benchmark, told)),
    h("p", { class: "faint" }, about.filter(Boolean).join(" · ")),
    (benchmark.verdict !== "regression" || !benchmark.causes?.length) && h("p", {}, say(benchmark.reason)),
  );
}

/** @type {(page: Page, told: ToldFinding, benchmark: Benchmark) => Content} */
export function findingView(page, told, benchmark) {
  const wasRun = Boolean(page.report.run);
  const explorer = explorerOf(page, told, benchmark);
  const bar = causeBar(benchmark, told);
  return [
    !page.outline.profiles_only && headingOf(benchmark, told),
    benchmark.causes?.map((cause, i) => causeCard(cause, told.causes[i], wasRun, explorer)),
    benchmark.concerns?.map((concern, i) =>
      causeCard(concern, { standing: "Concern", category: told.concerns[i] }, false, explorer),
    ),
    benchmark.scenario && scenarioPanels(benchmark.scenario),
    panel("What the slowdown is made of", bar, bar && told.costs && h("p", { class: "faint" }, told.costs)),
    panel(
      "Where the cost moved",
      explorer?.element,
      explorer && told.samples && h("p", { class: "faint" }, told.samples),
    ),
    panel("Every fork", forkPlots(benchmark, told)),
    panel("The host", hostConditions(benchmark)),
    panel(`Notes on this ${benchmark.scenario ? "scenario" : "benchmark"}`, bullets(benchmark.notes)),
  ];
}
