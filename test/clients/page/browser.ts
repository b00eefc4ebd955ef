// A real Chromium, and what every screen of the page must pass.
import assert from "node:assert/strict";
import { execFileSync, type SpawnOptions, spawn } from "node:child_process";
import { chownSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "node:test";
import axe from "axe-core";
import { type Browser, chromium, type Page } from "playwright-core";
import { awaitServer, freeAddress, temporaryFolder } from "../harness.ts";

/** Turns a browser that hangs into a failure, in milliseconds. It measures nothing. */
const patience = 120_000;

export interface Guest extends SpawnOptions {
  cwd: string;
  env: Record<string, string>;
}

/** Returns an empty home, and a user other than root: Chromium's sandbox and Gitea both refuse root. */
export function guest(): Guest {
  const home = temporaryFolder();
  const isRoot = process.getuid?.() === 0;
  const id = (flag: string) => execFileSync("id", isRoot ? [flag, "nobody"] : [flag], { encoding: "utf8" }).trim();
  const [uid, gid] = [Number(id("-u")), Number(id("-g"))];
  chownSync(home, uid, gid);
  return { uid, gid, cwd: home, env: { HOME: home, USER: id("-un"), PATH: process.env.PATH ?? "" } };
}

/** Runs Chromium, which can reach only loopback, until the test ends. */
export async function startBrowser(t: TestContext): Promise<Browser> {
  const [user, address] = [guest(), new URL(`http://${await freeAddress()}`)];
  const flags = [
    "--headless",
    "--no-first-run",
    "--no-startup-window", // Playwright can hang on a first tab that is still loading
    "--disable-gpu",
    "--hide-scrollbars",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    `--user-data-dir=${user.cwd}/profile`,
    `--remote-debugging-port=${address.port}`,
  ];
  // Its helpers save the profile after it has exited. They inherit the pipe, which keeps Node waiting for them.
  const child = spawn(process.env.CHROMIUM ?? "chromium", flags, { ...user, stdio: ["ignore", "ignore", "pipe"] });
  child.stderr.resume();
  await awaitServer(t, child, `${address}json/version`);
  return chromium.connectOverCDP(address.origin, { timeout: patience });
}

/** Opens an address for a person with no cookies. Any breach of the page's policy, or any dialog, fails the test. */
export async function visit(t: TestContext, browser: Browser, address: string): Promise<Page> {
  const page = await (await browser.newContext()).newPage();
  page.setDefaultTimeout(patience);
  const breaches: string[] = [];
  page.on("dialog", (dialog) => breaches.push(`a dialog: ${dialog.message()}`));
  page.on("console", (message) => {
    if (page.url().includes("/page") && message.text().includes("Content Security Policy")) {
      breaches.push(message.text());
    }
  });
  t.after(() => assert.deepEqual(breaches, []));
  await page.goto(address);
  return page;
}

/** Tabs to a control, and presses Enter there. */
export async function pressByKeyboard(page: Page, label: string): Promise<void> {
  for (let tabs = 0; tabs < 40; tabs++) {
    await page.keyboard.press("Tab");
    const focused = page.locator(":focus");
    if ((await focused.count()) === 1 && (await focused.innerText()).trim() === label) {
      assert.equal(await focused.evaluate((element) => getComputedStyle(element).outlineStyle), "solid");
      const opensInPlace = await focused.evaluate((element) => element.tagName === "SUMMARY");
      await Promise.all([opensInPlace || page.waitForEvent("load"), page.keyboard.press("Enter")]);
      return;
    }
  }
  assert.fail(`the keyboard does not reach "${label}" in: ${await words(page)}`);
}

export async function signInByKey(page: Page, key: string): Promise<void> {
  await page.getByLabel("Key", { exact: true }).fill(key);
  await pressByKeyboard(page, "Sign in");
}

export async function words(page: Page): Promise<string> {
  return (await page.locator("body").innerText()).replace(/\s+/g, " ");
}

/** The audit is slow, so it sees each width and each scheme once. */
const looks = [
  { width: 360, colorScheme: "light", isAudited: true },
  { width: 360, colorScheme: "dark", isAudited: false },
  { width: 1280, colorScheme: "light", isAudited: false },
  { width: 1280, colorScheme: "dark", isAudited: true },
] as const;

/** Checks a screen's words and, in each look, its fit and accessibility. SCREENSHOTS names a folder for pictures. */
export async function expectScreen(page: Page, name: string, ...expected: RegExp[]): Promise<void> {
  for (const pattern of expected) {
    assert.match(await words(page), pattern);
  }
  assert.equal(await page.locator("script, img, iframe, svg, link, [onerror], [style]").count(), 0, name);
  assert.ok((await page.locator(".button.main").count()) <= 1, `${name} has several main buttons`);
  await page.evaluate(axe.source);
  for (const { width, colorScheme, isAudited } of looks) {
    const look = `${name}-${width}-${colorScheme}`;
    await page.setViewportSize({ width, height: 640 });
    await page.emulateMedia({ colorScheme });
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${look} is too wide`);
    if (isAudited) {
      const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ preload: false })");
      const faults = violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`);
      assert.deepEqual(faults, [], look);
    }
    if (process.env.SCREENSHOTS) {
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${look}.png`), fullPage: true, caret: "initial" });
    }
  }
}
