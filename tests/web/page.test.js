// report.html in headless Chromium. Every test also fails on a console message, a dialog or a request.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { prepared } from "./support.js";

const HOSTILE = "<img src=x onerror=alert(1)>";
const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
after(() => browser.close());

function pageTest(name, report, check, options = {}) {
  test(name, async () => {
    const url = pathToFileURL(prepared(`${report}/report.html`)).href;
    const page = await browser.newPage({ offline: true, ...options });
    const problems = [];
    page.on("console", (message) => problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(error.stack));
    page.on("dialog", (dialog) => problems.push(dialog.message()));
    page.on("request", (request) => request.url() !== url && problems.push(request.url()));
    try {
      await page.goto(url);
      assert.deepEqual(problems, []);
      await check(page);
      assert.deepEqual(problems, []);
    } finally {
      await page.close();
    }
  });
}

const frame = (page, name) => page.getByRole("treeitem", { name }).first();
const classesOf = async (locator) => (await locator.getAttribute("class")).split(" ");
const widthOf = async (locator) => (await locator.boundingBox()).width;
const methods = (page) => page.locator(".methods tbody th button").allTextContents();
const row = (page, level) => page.locator(`.frame[aria-level="${level}"] > :first-child`).allTextContents();

pageTest("frames are coloured by their change, and noise stays grey", "shop", async (page) => {
  assert.deepEqual(await classesOf(frame(page, "Tax.rate")), ["frame", "slower"]);
  assert.deepEqual(await classesOf(frame(page, "Price.round")), ["frame", "steady"]);
  assert.deepEqual(await classesOf(frame(page, "Cache.lookUp")), ["frame", "faster", "vanished"]);
  const ratio = (await widthOf(frame(page, "Tax.rate"))) / (await widthOf(frame(page, "Cache.lookUp")));
  assert.ok(Math.abs(ratio - 400 / 80) < 0.1, `${ratio}`);
  await frame(page, "Tax.rate").hover();
  assert.match(await page.locator(".inspector").textContent(), /100 ns\/op → 400 ns\/op.*▲ \+300 ns\/op/);
});

pageTest("search marks frames, sums them and filters the table", "shop", async (page) => {
  await page.keyboard.press("/");
  await page.keyboard.type("price.ROUND | lookup");
  assert.equal(await page.locator(".frame.match").count(), 3);
  assert.match(await page.getByRole("status").textContent(), /430 ns\/op → 353 ns\/op/);
  assert.deepEqual(await methods(page), ["Price.round", "Cache.lookUp"]);
  await page.getByRole("searchbox").fill("(nothing");
  assert.equal(await page.getByRole("status").textContent(), "No frame matches.");
});

pageTest("a click zooms in and opens the method; reset zooms out", "shop", async (page) => {
  await frame(page, "Receipt.print").click();
  assert.equal(await widthOf(frame(page, "Receipt.print")), await widthOf(frame(page, /^all$/)));
  assert.equal(await frame(page, "Tax.rate").count(), 0);
  assert.equal(await page.getByRole("button", { expanded: true }).textContent(), "Receipt.print");
  await page.getByRole("button", { name: "Reset zoom" }).click();
  assert.equal(await frame(page, "Tax.rate").count(), 1);
});

pageTest("the graph can be walked by keyboard", "shop", async (page) => {
  await page.getByRole("tree").focus();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  assert.deepEqual(await row(page, 3), ["Receipt.print"]);
  await page.keyboard.press("Escape");
  assert.deepEqual(await row(page, 3), ["Cart.total", "Receipt.print"]);
});

pageTest("the view can be inverted, unrooted, and turned to another bucket or event", "shop", async (page) => {
  assert.deepEqual(await row(page, 2), ["ShopBench.checkout"]);
  await page.getByLabel("Root at project code").uncheck();
  assert.deepEqual(await row(page, 2), ["Thread.run"]);
  await page.getByLabel("Inverted").check();
  assert.deepEqual((await row(page, 2)).slice(0, 2), ["Tax.rate", "Price.round"]);
  await page.getByLabel("Allocation").check();
  assert.deepEqual(await row(page, 2), ["byte[]"]);
  await page.getByLabel("CPU").check();
  await page.getByLabel("Whose work").selectOption("garbage collection");
  assert.deepEqual(await row(page, 2), ["G1ParScanThreadState::trim_queue"]);
});

pageTest("the table sorts both ways, and keeps the focus", "shop", async (page) => {
  assert.equal((await methods(page))[0], "Tax.rate");
  await page.getByRole("button", { name: "self cost, change" }).click();
  assert.equal((await methods(page))[0], "Cache.lookUp");
  await page.keyboard.press("Enter");
  assert.equal((await methods(page))[0], "Tax.rate");
  await page.getByRole("button", { name: "self cost, base" }).click();
  assert.equal((await methods(page))[0], "Price.round");
  await page.getByRole("button", { name: "inclusive cost, head" }).click();
  assert.deepEqual((await methods(page)).slice(0, 2), ["ShopBench.checkout", "Cart.total"]);
});

pageTest("a method shows its callers and children, and its place in the graph", "shop", async (page) => {
  await page.getByRole("button", { name: "Price.round" }).click();
  const relatives = page.locator(".relatives li");
  assert.deepEqual(await relatives.locator("button").allTextContents(), ["Cart.total", "Receipt.print"]);
  await relatives.getByRole("button", { name: "Cart.total" }).click();
  assert.equal(await relatives.nth(1).textContent(), "Tax.rate100 ns/op → 400 ns/op");
  await page.getByRole("button", { name: "Show in the graph" }).click();
  assert.equal(await page.locator(".frame.match").getAttribute("aria-label"), "org.example.Cart.total");
});

pageTest("a hostile frame name is shown as text", "shop", async (page) => {
  await frame(page, HOSTILE).click();
  for (const place of [".flame", ".inspector", ".methods"]) {
    assert.ok((await page.locator(place).textContent()).includes(HOSTILE), place);
  }
  assert.equal(await page.locator("img").count(), 0);
});

pageTest("a run shows its cause, proof, forks, host and provenance", "runs/slow", async (page) => {
  assert.equal(await page.locator("h1").textContent(), "1 of 2 benchmarks is slower");
  assert.match(await page.locator(".cause").textContent(), /confirmed by experiment.*guard overhead in Parser\.parse/);
  assert.match(await page.locator(".hunk .here").textContent(), /isBanned/);
  assert.equal(await page.locator(".split > div").first().textContent(), "100%");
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

pageTest("the theme follows the system, and can be switched", "shop", async (page) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await page.getByRole("button", { name: "Light / dark" }).click();
  assert.equal(await background(), light);
});

pageTest(
  "nothing overflows a phone's screen",
  "runs/slow",
  async (page) => assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360),
  { viewport: { width: 360, height: 740 } },
);

pageTest("100,000 stacks give a page under 5 MB that says what it pruned", "large", async (page) => {
  const drawn = await page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now())))),
  );
  const size = statSync(prepared("large/report.html")).size;
  console.log(`      ${(size / 1e6).toFixed(2)} MB, drawn ${Math.round(drawn)} ms after the navigation began`);
  assert.ok(size < 5e6);
  assert.match(await page.locator(".caveats").textContent(), /Pruned: [\d,]+ of 200,000 stacks/);
  await page.getByLabel("Inverted").check();
  assert.ok((await page.locator(".frame").count()) > 10);
});

pageTest("a profile alone has one figure for each method, and its deadlock", "jvm", async (page) => {
  assert.deepEqual(await page.locator(".methods tbody tr").first().locator("td").allTextContents(), ["300", "300"]);
  assert.deepEqual(await classesOf(frame(page, "shop.Shop.search")), ["frame", "steady", "own"]);
  assert.match(
    await page.getByRole("group", { name: "Deadlock" }).textContent(),
    /audit.*Object.*refund.*Shop.java:83/,
  );
  await page.getByText("Live heap").click();
  await frame(page, "shop.Shop.remember").hover();
  assert.match(await page.locator(".inspector").textContent(), /Cost9 MB/);
});

pageTest("a label narrows the graph and the table to one span", "jvm", async (page) => {
  await page.getByRole("combobox", { name: "Label" }).selectOption("span=POST /checkout; id=7");
  assert.equal((await methods(page))[0], "Shop.price");
  assert.equal(await frame(page, "shop.Shop.search").count(), 0);
  await page.getByRole("combobox", { name: "Label" }).selectOption("");
  assert.equal((await methods(page))[0], "Shop.search");
});

pageTest("Go's functions keep their package, line and inlining", "go", async (page) => {
  await page.getByRole("combobox", { name: "Label" }).selectOption("span=checkout");
  assert.ok((await methods(page)).includes("buf.Sum"));
  await frame(page, "example.com/acme/buf.mix").hover();
  assert.match(await page.locator(".inspector").textContent(), /buf\.go:5.*Inlined100%/);
  await page.getByText("Goroutines").click();
  assert.equal(await page.getByText("Self, goroutines").count(), 1);
});

pageTest("two Go profiles are compared in their own unit", "go-diff", async (page) => {
  assert.ok((await classesOf(frame(page, "example.com/acme/buf.Sum"))).includes("slower"));
  assert.equal(await page.getByText("Self, ms/s").count(), 1);
  assert.equal(await page.getByRole("row", { name: /buf.mix buf.go:5/ }).count(), 1);
});
