// What the page says of a run: its verdicts, causes, forks and ending.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { methods, pageTest } from "./browser.js";

const leadsToAFile = async (link) => existsSync(fileURLToPath(await link.evaluate((anchor) => anchor.href)));

pageTest("a run shows its cause, proof, forks, host and provenance", "runs/slow", async (page) => {
  assert.equal(await page.locator("h1").textContent(), "1 of 2 benchmarks is slower");
  assert.match(await page.locator(".cause").textContent(), /confirmed by experiment.*guard overhead in Parser\.parse/);
  assert.match(await page.locator(".hunk .here").textContent(), /isBanned/);
  assert.match(await page.locator(".split > div").first().textContent(), /^(9\d|10\d)%$/);
  assert.equal(await page.locator(".frame.blamed").getAttribute("aria-label"), "org.example.Parser.parse");
  assert.ok((await page.locator(".dot.patched").count()) >= 3);
  await page.getByText("Every fork, with its command line").click();
  assert.match(await page.locator(".command").first().textContent(), /org\.openjdk\.jmh\.Main/);
  assert.match(await page.locator("dl").last().textContent(), /To repeatjmhwhy run /);
});

pageTest("choosing a benchmark changes the address, and Back returns", "runs/slow", async (page) => {
  await page.getByRole("link", { name: "EngineBench.steady" }).click();
  await page.getByRole("heading", { name: "EngineBench.steady" }).waitFor();
  assert.equal(await page.locator(".cause").count(), 0);
  await page.goBack();
  await page.getByRole("heading", { name: "EngineBench.parse" }).waitFor();
});

pageTest("a cause leads to its frame and to its row, which is the first", "runs/slow", async (page) => {
  assert.equal((await methods(page))[0], "Parser.parse");
  await page.getByRole("button", { name: "Show its frame" }).click();
  assert.equal(await page.locator(".frame.selected").getAttribute("aria-label"), "org.example.Parser.parse");
  await page.getByRole("button", { name: "Show its row" }).click();
  assert.equal(await page.locator(":focus[aria-expanded=true]").textContent(), "Parser.parse");
});

pageTest(
  "a proof's forks can be read by touch",
  "runs/slow",
  async (page) => {
    const proof = page.getByRole("figure").filter({ hasText: "Proof" }).first();
    await proof.getByText("Each fork's time").tap();
    assert.match(await proof.locator("dl").innerText(), /patched\s+\d+ ns\/op, \d+ ns\/op, \d+ ns\/op/);
  },
  { hasTouch: true },
);

pageTest("the costs of a threaded benchmark are set beside its forks", "depot", async (page) => {
  assert.match(
    await page.getByText("Costs come from").textContent(),
    /differ by 900 ns\/op.*with 2 threads.*by 1.8 µs\/op/,
  );
});

pageTest("an inconclusive run says why by its headline", "runs/noisy", async (page) => {
  assert.match(await page.locator(".masthead .alert").first().textContent(), /EngineBench\.\w+: .*noisy/);
  assert.ok(await leadsToAFile(page.locator(".masthead .logs a").first()));
});

pageTest("a failed run gives the hint and the fork's log by its headline", "runs/failed", async (page) => {
  assert.match(await page.locator(".masthead .alert").first().textContent(), /benchmark_failed.*Hint: /s);
  assert.match(await page.locator(".masthead pre").textContent(), /the engine is not started\n\s+at org\.example/);
  assert.ok(await leadsToAFile(page.locator(".masthead").getByRole("link", { name: "fork.log" }).first()));
});

pageTest("a ruled-out suspect is not marked as a cause, and sources are linked", "runs/ruled-out", async (page) => {
  const standings = await page.locator(".cause").evaluateAll((cards) => cards.map((card) => card.dataset.standing));
  assert.deepEqual(standings, ["Cause", "Ruled out"]);
  assert.equal(await page.locator('.frame.blamed[aria-label="org.example.Buf.put"]').count(), 0);
  const address = await page.locator(".cause").last().getByRole("link", { name: "Buf.java" }).getAttribute("href");
  assert.match(address, /\/example\/shop\/blob\/[0-9a-f]{40}\/.*Buf\.java#L\d+$/);
});

pageTest("a later run says what became of the earlier regression", "runs/fixed", async (page) => {
  assert.match(
    await page.locator(".panel", { hasText: "Since the last run" }).textContent(),
    /EngineBench\.parse.* is gone/,
  );
});

pageTest("of thirty benchmarks the slower come first, and each can be opened", "runs/thirty", async (page) => {
  const rows = page.locator(".verdicts a");
  assert.equal(await page.locator("h1").textContent(), "3 of 30 benchmarks are slower");
  assert.match(await rows.nth(2).textContent(), /not proved/);
  assert.match(await page.locator(".cause").textContent(), /Not proved: experiments were turned off/);
  await rows.last().click();
  await page.getByRole("heading", { name: await rows.last().locator("code").textContent() }).waitFor();
});

pageTest("heat maps are linked", "heat", async (page) => {
  const links = page.getByRole("link", { name: "spin.jfr" });
  assert.equal(await links.count(), 2);
  assert.ok(await leadsToAFile(links.last()));
});

pageTest("a scenario shows latency, throughput, metrics, waiting and memory", "runs/scenario", async (page) => {
  assert.match(await page.locator("h1").textContent(), /^The (scenario is slower|comparison is inconclusive)/);
  const latency = page.getByRole("figure").filter({ hasText: "Latency by percentile" });
  const height = async (side) => (await latency.locator(`.${side} circle`).first().boundingBox()).y;
  assert.ok((await height("head")) < (await height("base")));
  assert.match(await latency.locator(".head circle title").last().textContent(), /^head: p99, [\d.]+ ms$/);
  await page.getByRole("figure").filter({ hasText: "shop_memory_bytes" }).waitFor();
  assert.equal(await page.getByRole("figure").filter({ hasText: "Throughput" }).locator(".head circle").count(), 3);
  assert.match(await page.getByRole("group", { name: "Blocked time" }).textContent(), /Stock\.reserve/);
  assert.match(
    await page.getByRole("group", { name: "Live objects" }).locator("tbody tr").first().textContent(),
    /long\[\]/,
  );
});
