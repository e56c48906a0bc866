// `jmhwhy mcp`, through the official client.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { BINARY, prepared } from "./support.js";

// Nothing can listen on port 0, and the server has no business with these services.
const NOWHERE = "http://127.0.0.1:0";
const env = { GITHUB_API_URL: NOWHERE, HCLOUD_ENDPOINT: NOWHERE, HETZNER_S3_ENDPOINT: NOWHERE };
const client = new Client({ name: "jmhwhy-tests", version: "1" });
await client.connect(new StdioClientTransport({ command: BINARY, args: ["mcp", prepared("runs")], env }));
after(() => client.close());

const RUNS = ["failed", "fixed", "noisy", "ruled-out", "scenario", "slow", "thirty"];
const names = (rows) => rows.map((row) => row.name);

// For each tool: its arguments, and a check of its answer.
const CALLS = {
  list_runs: [{}, ({ runs }) => assert.deepEqual(runs.map((run) => run.id).sort(), RUNS)],
  get_diagnosis: [
    { run: "slow", benchmark: "parse" },
    ({ benchmark: { causes } }) =>
      assert.deepEqual([causes[0].method, causes[0].proof.outcome], ["org.example.Parser.parse", "confirmed"]),
  ],
  hottest_methods: [
    { run: "slow", limit: 1 },
    ({ methods, unit }) => {
      assert.deepEqual([names(methods), unit, methods[0].self.base], [["org.example.Parser.isBanned"], "ns/op", 0]);
      assert.ok(Math.abs(methods[0].self.head - 100) < 5);
    },
  ],
  callers_and_children: [
    { run: "slow", method: "Parser.parse" },
    ({ callers, children }) =>
      assert.deepEqual(
        [names(callers), names(children)],
        [["org.example.Engine.run"], ["org.example.Parser.isBanned"]],
      ),
  ],
  bytecode_change: [
    { run: "slow", method: "Parser.parse" },
    ({ changes: [change] }) => assert.ok(change.change === "modified" && change.size.head > change.size.base),
  ],
  compare_runs: [
    { run: "fixed", other: "slow" },
    ({ benchmarks: [first] }) =>
      assert.deepEqual([first.other.verdict, first.run.verdict], ["regression", "no_regression"]),
  ],
};

test("mcp lists every tool as read-only", async () => {
  const { tools } = await client.listTools();
  assert.deepEqual(names(tools), Object.keys(CALLS));
  assert.ok(tools.every((tool) => tool.annotations.readOnlyHint && tool.description));
});

for (const [name, [given, check]] of Object.entries(CALLS)) {
  test(`mcp answers ${name}`, async () => {
    const { isError, content } = await client.callTool({ name, arguments: given });
    assert.equal(isError, false, content[0].text);
    check(JSON.parse(content[0].text));
  });
}
