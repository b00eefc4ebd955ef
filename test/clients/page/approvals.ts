// A person decides on the page, in Chromium, by keyboard.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { type TestContext, test } from "node:test";
import { binary, startSpecgate } from "../harness.ts";
import { Assistant } from "./assistant.ts";
import { expectScreen, pressByKeyboard, signInByKey, startBrowser, visit, words } from "./browser.ts";
import { Desk } from "./desk.ts";
import { Tickets } from "./tickets.ts";

const close = { id: 7, status: "closed", assignee: "billing" };
const markup = `"'><img src=x onerror=alert(1)></dd></title><script>alert(2)</script>&amp;`;
const largePlan = `for (let id = 1; id <= 197; id++) await call("update_ticket", {id, status: "closed"});
await call("update_ticket", {id: 198, status: "escalated", assignee: "security"});
await call("update_ticket", {id: 199, assignee: "billing"});
await call("send_mail", {to: "support@example.com", subject: "Old tickets are closed"});`;

function literally(wanted: string): RegExp {
  return new RegExp(wanted.replace(/[()[\]\\.*+?^$|]/g, "\\$&"));
}

async function planOf(assistant: Assistant, code: string): Promise<{ plan: string }> {
  const [counts] = (await assistant.ok("plan_changes", { code })).split("\n");
  return { plan: JSON.parse(counts ?? "").plan };
}

test("the page", async (t) => {
  const browser = await startBrowser(t);

  async function start(t: TestContext, settings: Record<string, string> = {}) {
    const api = await new Tickets().start(t, markup);
    const { url, key } = await startSpecgate(t, { ...api.settings, ...settings });
    return { api, key, url, assistant: await Assistant.withKey(t, url, key) };
  }

  await t.test("one change is signed in to, read, approved and sent once", async (t) => {
    const { api, key, assistant } = await start(t);
    const link = await assistant.link("update_ticket", close);
    const page = await visit(t, browser, link);
    await expectScreen(page, "sign-in", /A link alone lets nobody in/);
    await signInByKey(page, "a wrong key");
    await expectScreen(page, "wrong-key", /That key is not valid/);
    await signInByKey(page, key);
    assert.equal(page.url(), link);
    await expectScreen(page, "request", /Change “Slow search \(#7\)”\?/, /status Before open After closed/);
    await pressByKeyboard(page, "Approve");
    await expectScreen(page, "approved", /Go back to your assistant/);
    await assistant.ok("update_ticket", close);
    await assistant.refused("update_ticket", close);
    assert.deepEqual(api.writes, ["PATCH /tickets/7"]);
    await page.reload();
    await expectScreen(page, "done", /is done/, /Undo/, /Send again/);

    await page.goto(await assistant.link("delete_ticket", { id: 8 }));
    await expectScreen(page, "delete", /Delete “Invoice shows the wrong tax \(#8\)”\?/);
    await pressByKeyboard(page, "specgate");
    await expectScreen(page, "home", /1 request for you/, /Your plans/);
    await page.getByRole("link", { name: "delete_ticket" }).click();
    await pressByKeyboard(page, "Decline");
    await expectScreen(page, "declined", /Nothing was sent/);
    await page.goto(`${link}x`);
    await expectScreen(page, "not-here", /Ask your assistant/);
    assert.equal(api.writes.length, 1);
  });

  await t.test("signing out says whether it holds everywhere", async (t) => {
    const { api, key, url } = await start(t);
    const page = await visit(t, browser, new URL("/page", url).href);
    await signInByKey(page, key);
    await pressByKeyboard(page, "Sign out");
    await expectScreen(page, "signed-out", /You are signed out What waits/);
    await pressByKeyboard(page, "Sign in again");
    await signInByKey(page, key);
    const store = api.settings.SPECGATE_STORE ?? assert.fail("no store");
    rmSync(store, { recursive: true });
    writeFileSync(store, "no folder can be made here");
    await pressByKeyboard(page, "Sign out");
    await expectScreen(page, "signed-out-here", /in this browser only/);
  });

  await t.test("a large plan is read at a glance, and undone", async (t) => {
    const { api, key, assistant } = await start(t);
    const before = structuredClone(api.tickets);
    const plan = await planOf(assistant, largePlan);
    const page = await visit(t, browser, await assistant.link("apply_plan", plan));
    await signInByKey(page, key);
    await expectScreen(
      page,
      "plan",
      /Make 200 changes\?/,
      /197 are alike, and 3 differ/,
      /1 of these cannot be undone/,
    );
    await pressByKeyboard(page, "Show all 197");
    await page.getByRole("link", { name: "(#42)" }).click();
    await expectScreen(page, "write", /Write 42 of 200/);
    await pressByKeyboard(page, "Back to the plan");
    await pressByKeyboard(page, "Approve");
    api.locked = 197;
    await assistant.apply(plan);
    await page.reload();
    await expectScreen(page, "outcomes", /199 of 200 done, 1 not done/, /is locked/);
    await pressByKeyboard(page, "Undo");
    await expectScreen(page, "undo", /Undo, with 198 changes\?/, /Before closed After open/);
    await pressByKeyboard(page, "Approve");
    await assistant.apply({ plan: /apply plan (\w+)/.exec(await words(page))?.[1] ?? assert.fail("no id") });
    assert.deepEqual(api.tickets, before);
  });

  await t.test("markup in every field stays text", async (t) => {
    const callers = [
      { name: "asker", key: "key-1" },
      { name: markup, key: "key-2" },
    ];
    const rules = [{ tools: ["delete_ticket"], allow: false, otherwise: { approvers: [markup] }, reason: markup }];
    const { api, url } = await start(t, {
      SPECGATE_CALLERS: JSON.stringify(callers),
      SPECGATE_RULES: JSON.stringify(rules),
    });
    const assistant = await Assistant.withKey(t, url, "key-1");
    const wide = "w".repeat(500);
    api.tickets.set(7, { id: 7, title: markup, notes: `${wide}${markup}${wide}`, [markup]: [markup] });
    const change = { id: 7, title: `${markup}\u202e`, notes: `${wide}${markup}!${wide}` };
    const page = await visit(t, browser, await assistant.link("update_ticket", change));
    await signInByKey(page, "key-1");
    await expectScreen(page, "markup", literally(`Change “${markup}”?`), /U\+202E/);
    assert.match(await page.title(), /<img src=x/);
    await pressByKeyboard(page, "Approve");
    api.locked = 7;
    await assistant.refused("update_ticket", change);
    await page.reload();
    await expectScreen(page, "markup-failed", /Failed/, /is locked/);

    const code = `await call("update_ticket", ${JSON.stringify(change)}); await call("send_mail", {to: \`${markup}\`})`;
    await page.goto(await assistant.link("apply_plan", await planOf(assistant, code)));
    await expectScreen(page, "markup-plan", literally(markup));
    await page.goto(await assistant.link("run_write_script", { code, writes: { update_ticket: 1, send_mail: 1 } }));
    await expectScreen(page, "markup-script", /Run this script\?/, literally(markup));

    const link = await assistant.link("delete_ticket", { id: 7 });
    const approver = await visit(t, browser, link);
    await signInByKey(approver, "key-2");
    await expectScreen(approver, "markup-approver", /From asker/, literally(`${markup} This cannot be undone`));
    await page.goto(link);
    await expectScreen(page, "markup-asker", literally(`approval of ${markup}`));
    await pressByKeyboard(page, "specgate");
    await expectScreen(page, "markup-home", /<img src=x/);
  });

  await t.test("over stdio the browser opens signed in, and the link alone lets nobody in", async (t) => {
    const api = await new Tickets().start(t);
    const desk = new Desk(t, api.settings);
    const assistant = await desk.startAssistant();
    const link = await assistant.link("update_ticket", close);
    const opened = await desk.opened();
    assert.ok(opened.startsWith(`${link}?`));
    const page = await visit(t, browser, opened);
    assert.equal(page.url(), link);
    const late = await visit(t, browser, opened);
    await expectScreen(late, "stdio-sign-in", /Open this from specgate/, /specgate approve/);
    await pressByKeyboard(late, "Open in my browser");
    await late.goto(await desk.opened());
    assert.equal(late.url(), link);
    const repeated = assistant.ok("update_ticket", close);
    await pressByKeyboard(page, "Approve");
    await repeated;

    await assistant.link("delete_ticket", { id: 8 });
    const onlyTheStore = { SPECGATE_STORE: desk.env.SPECGATE_STORE };
    assert.match(execFileSync(binary, ["approve"], { env: onlyTheStore, input: "y\n" }).toString(), /#8.*Approved/s);
    await assistant.ok("delete_ticket", { id: 8 });
    assert.deepEqual(api.writes, ["PATCH /tickets/7", "DELETE /tickets/8"]);
  });

  await t.test("the demo opens a request, sends it, and takes it back", async (t) => {
    const desk = new Desk(t, {});
    const demo = spawn(binary, ["demo", "--page"], { env: desk.env, stdio: ["pipe", "pipe", "inherit"] });
    t.after(() => demo.kill());
    const exited = once(demo, "exit");
    const lines = createInterface({ input: demo.stdout })[Symbol.asyncIterator]();
    const expectLine = async (wanted: RegExp) => {
      for (let line = ""; !wanted.test(line); ) {
        line = (await lines.next()).value ?? assert.fail(`the demo never printed ${wanted}`);
      }
    };
    const page = await visit(t, browser, await desk.opened());
    await expectScreen(page, "demo", /Delete “Mossgate Identity”\?/);
    await pressByKeyboard(page, "Approve");
    await expectLine(/204/);
    await page.reload();
    await pressByKeyboard(page, "Undo");
    await expectLine(/"done":1/);
    await page.reload();
    await expectScreen(page, "demo-undone", /Create “Mossgate Identity”/, /is done/);
    demo.stdin.end("\n");
    assert.deepEqual(await exited, [0, null]);
  });
});
