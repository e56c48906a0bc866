// The flame graph and the table of methods.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { classesOf, frame, methods, pageTest, row, widthOf } from "./browser.js";
import { prepared } from "./support.js";

const HOSTILE = "<img src=x onerror=alert(1)>";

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

const status = (page) => page.getByRole("status").textContent();
const isFaded = (locator) => locator.evaluate((box) => Number(getComputedStyle(box).opacity) < 0.5);
const isInView = (locator) =>
  locator.evaluate((box) => {
    const { left, top, width, height } = box.getBoundingClientRect();
    return box.contains(document.elementFromPoint(left + width / 2, top + height / 2));
  });

pageTest("Enter brings the widest match into view, and steps through the others", "depot", async (page) => {
  await page.getByRole("searchbox").fill("needle.find");
  assert.match(await status(page), /^2 frames match/);
  await page.keyboard.press("Enter");
  const selected = page.locator(".frame.selected");
  assert.match(await status(page), /^Match 1 of 2/);
  assert.equal(await selected.getAttribute("aria-level"), "63");
  assert.ok((await isInView(selected)) && (await widthOf(selected)) > 100);
  assert.ok(!(await isFaded(frame(page, "Needle.thread"))) && (await isFaded(frame(page, "Layer59.pass"))));
  await page.getByRole("button", { name: "Next" }).click();
  assert.equal(await selected.getAttribute("aria-level"), "4");
  await page.getByRole("button", { name: "Previous" }).click();
  assert.match(await status(page), /^Match 1 of 2/);
});

pageTest("a search finds a method of the teardown in its bucket, and then goes back", "depot", async (page) => {
  const bucket = page.getByLabel("Whose work");
  await bucket.selectOption("measured code");
  await page.getByRole("searchbox").fill("Depot.flush");
  assert.equal(await bucket.inputValue(), "setup and teardown");
  assert.equal(await page.locator(".frame.match").getAttribute("aria-label"), "org.example.Depot.flush");
  await page.getByRole("searchbox").fill("");
  assert.equal(await bucket.inputValue(), "measured code");
});

pageTest("a search leaves the benchmark's own work for a frame of the collector", "shop", async (page) => {
  await page.getByRole("searchbox").fill("trim_queue");
  assert.equal(await page.getByLabel("Whose work").inputValue(), "garbage collection");
  assert.deepEqual(await methods(page), ["G1ParScanThreadState::trim_queue"]);
});

for (const width of [390, 1024, 1440, 1920]) {
  const check = async (page) => {
    await frame(page, "Depot.weigh").click();
    await page.getByRole("button", { name: "Show 3 more" }).click();
    const callers = page.locator(".relatives li button");
    assert.equal(new Set(await callers.allTextContents()).size, 9);
    const isCut = (element) => element.scrollWidth > element.clientWidth + 1;
    assert.ok(!(await callers.first().evaluate(isCut)));
    assert.ok(!(await page.getByRole("group", { name: "Methods" }).evaluate(isCut)));
    assert.match(await page.getByRole("row", { name: "Depot.count" }).textContent(), /Depot\.count.*▲ \+1,800/);
  };
  pageTest(`an open row fits ${width} px, with whole names and their growth`, "depot", check, {
    viewport: { width, height: 800 },
  });
}

pageTest("sorting leaves the page where it is", "depot", async (page) => {
  const sorter = page.getByRole("button", { name: "inclusive cost, change" });
  await sorter.scrollIntoViewIfNeeded();
  const before = await sorter.boundingBox();
  await sorter.click();
  assert.equal((await sorter.boundingBox()).y, before.y);
});

pageTest("callers add up to the method, at the top and under recursion", "depot", async (page) => {
  await page.getByRole("button", { name: "inclusive cost, change" }).click();
  for (const name of ["ShopBench.checkout", "Depot.walk"]) {
    await page.getByRole("rowheader").getByRole("button", { name }).click();
    const whole = await page.locator(".relatives dd").nth(1).textContent();
    assert.deepEqual(await page.locator(".relatives ul").first().locator(".trend").allTextContents(), [whole]);
  }
});

pageTest("allocation is in bytes an operation, so a share that fell is no saving", "depot", async (page) => {
  await page.getByLabel("Allocation").check();
  assert.match(await page.locator(".inspector").textContent(), /500 B\/op → 4 kB\/op.*▲/);
  assert.deepEqual(await classesOf(frame(page, "Depot.weigh")), ["frame", "steady"]);
});

pageTest("shares are called shares where bytes are not known", "shop", async (page) => {
  await page.getByLabel("Allocation").check();
  assert.match(await page.locator(".profile .legend").textContent(), /a larger share/);
});

pageTest("one fork of each of two equal builds colours nothing", "twins", async (page) => {
  assert.ok((await page.locator(".frame").count()) > 30);
  assert.equal(await page.locator(".frame.slower, .frame.faster, .methods .slower, .methods .faster").count(), 0);
});
