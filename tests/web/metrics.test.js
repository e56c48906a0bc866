import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { prepared } from "./support.js";

const FILES = {
  "a run": prepared("runs/slow/metrics.prom"),
  "a scenario": prepared("runs/scenario/metrics.prom"),
  "a diff": prepared("shop/metrics.prom"),
  "a continuous store": prepared("go/metrics.prom"),
  "a run on a rented server": new URL("../unit/reports/example.prom", import.meta.url),
};

for (const [name, file] of Object.entries(FILES)) {
  test(`promtool accepts the metrics of ${name}`, () => {
    const input = readFileSync(file, "utf8");
    const { status, stderr } = spawnSync(process.env.PROMTOOL, ["check", "metrics"], { input, encoding: "utf8" });
    assert.equal(status, 0, stderr);
    assert.match(input, /^jmhwhy_(benchmarks\{verdict="regression"|profile_windows_total\{status="complete")\} \d/m);
  });
}

test("promtool imports what was scraped from a service", () => {
  const [scenario] = readdirSync(prepared("runs/scenario/benchmarks"));
  const file = prepared(`runs/scenario/benchmarks/${scenario}/head/triage-01/service/metrics.om`);
  const words = ["tsdb", "create-blocks-from", "openmetrics", file, prepared("blocks")];
  const { status, stdout, stderr } = spawnSync(process.env.PROMTOOL, words, { encoding: "utf8" });
  assert.equal(status, 0, stderr);
  assert.match(stdout, /BLOCK ULID/);
});

test("the dashboard asks only for metrics that a run writes", () => {
  const dashboard = readFileSync(new URL("../../docs/grafana.json", import.meta.url), "utf8");
  const written = readFileSync(FILES["a scenario"], "utf8");
  const queries = JSON.parse(dashboard).panels.flatMap((panel) => panel.targets ?? []);
  const names = queries.flatMap(({ expr }) => expr.match(/\bjmhwhy_\w+(?=[{[])/g) ?? []);
  assert.ok(names.length > 5);
  for (const name of names) assert.match(written, new RegExp(`^${name}[{ ]`, "m"));
});
