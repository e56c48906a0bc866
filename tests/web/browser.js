// Pages in headless Chromium. Every test also fails on a console message, a dialog or a request.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { prepared } from "./support.js";

const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
after(() => browser.close());

export function pageTest(name, report, check, options = {}) {
  test(name, async () => {
    const url = pathToFileURL(prepared(`${report}/report.html`)).href;
    const page = await browser.newPage({ offline: true, ...options });
    page.setDefaultTimeout(15_000);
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

export const frame = (page, name) => page.getByRole("treeitem", { name }).first();
export const classesOf = async (locator) => (await locator.getAttribute("class")).split(" ");
export const widthOf = async (locator) => (await locator.boundingBox()).width;
export const methods = (page) => page.locator(".methods tbody th button").allTextContents();
export const row = (page, level) => page.locator(`.frame[aria-level="${level}"] > :first-child`).allTextContents();
