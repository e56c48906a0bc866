import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { prepared } from "./support.js";

const FILES = {
  "a run": prepared("runs/slow/metrics.prom"),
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
