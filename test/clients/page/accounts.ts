// People connect their own accounts at a real Gitea, in Chromium.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { binary, freeAddress, startSpecgate, temporaryFolder } from "../harness.ts";
import { Assistant } from "./assistant.ts";
import { expectScreen, pressByKeyboard, signInByKey, startBrowser, visit, words } from "./browser.ts";
import { Desk } from "./desk.ts";
import { Gitea, people } from "./gitea.ts";

const keyOf = (person: string) => `the-key-of-${person}`;
const specgate = promisify(execFile).bind(undefined, binary);

test("accounts at Gitea", async (t) => {
  const [gitea, browser] = await Promise.all([new Gitea().start(t), startBrowser(t)]);
  const common = {
    SPECGATE_SPEC: `${gitea.origin}/swagger.v1.json`,
    SPECGATE_WHITELIST: "GET /user/repos, POST /repos/{owner}/{repo}/issues",
    SPECGATE_IDENTITY: "account",
    SPECGATE_LOG_LEVEL: "error",
  };
  const callers = { SPECGATE_CALLERS: JSON.stringify(people.map((name) => ({ name, key: keyOf(name) }))) };

  /** The person sees only their own private repository, and Gitea names them as the author of what they write. */
  async function expectToActAs(assistant: Assistant, person: string): Promise<void> {
    const listed = await assistant.ok("user_current_list_repos", { _fields: ["name"] });
    assert.deepEqual(listed.match(/private-of-[\w-]+/g), [`private-of-${person}`]);
    const [repo, title] = [`private-of-${person}`, crypto.randomUUID()];
    await assistant.ok("issue_create_issue", { owner: person, repo, title });
    type Issue = { title: string; user: { login: string } };
    const issues = await gitea.api<Issue[]>(person, `/repos/${person}/${repo}/issues`);
    assert.equal(issues.find((issue) => issue.title === title)?.user.login, person);
  }

  await t.test("two people connect by OAuth; one revokes the grant, and is asked again", async (t) => {
    const address = await freeAddress();
    const settings = { ...common, ...callers, SPECGATE_STORE: temporaryFolder(), SPECGATE_ADDR: address };
    const client = await gitea.register(`http://${address}/page/callback/account`, true);
    const { url } = await startSpecgate(t, { ...settings, ...client });
    const connected = [];
    for (const person of people) {
      const assistant = await Assistant.withKey(t, url, keyOf(person));
      const page = await visit(t, browser, await assistant.link("user_current_list_repos"));
      await signInByKey(page, keyOf(person));
      await expectScreen(page, "connect", /Connect your Gitea API account\?/, /write:issue/);
      await pressByKeyboard(page, "Connect");
      await gitea.signIn(page, person);
      await gitea.consent(page, "Cancel");
      await expectScreen(page, "consent-refused", /You did not allow access/);
      await pressByKeyboard(page, "Try again");
      await pressByKeyboard(page, "Connect");
      await gitea.consent(page, "Authorize Application");
      await expectScreen(page, "connected", /account is connected/);
      connected.push({ person, assistant, page });
    }
    await setTimeout(4000); // until the tokens have expired
    for (const { person, assistant } of connected) {
      await Promise.all(Array.from({ length: 10 }, () => assistant.ok("user_current_list_repos")));
      await expectToActAs(assistant, person);
    }

    const [first, second] = connected;
    assert.ok(first && second);
    await second.page.goto(`${gitea.origin}/user/settings/applications`);
    await second.page.getByRole("button", { name: "Revoke" }).click();
    await Promise.all([second.page.waitForEvent("load"), second.page.locator(".modal.active .ok").click()]);
    await second.page.goto(await second.assistant.link("user_current_list_repos"));
    await expectScreen(second.page, "revoked", /was revoked/);
    await expectToActAs(first.assistant, first.person);
    await pressByKeyboard(second.page, "Connect");
    await gitea.consent(second.page, "Authorize Application");
    await expectToActAs(second.assistant, second.person);
    await pressByKeyboard(second.page, "Remove");
    await expectScreen(second.page, "removed", /is removed/, /could not revoke/);
  });

  await t.test("two people paste their keys, and a wrong one is asked for again", async (t) => {
    const { url } = await startSpecgate(t, { ...common, ...callers, SPECGATE_STORE: temporaryFolder() });
    for (const person of people) {
      const made = await gitea.api<{ sha1: string }>(person, `/users/${person}/tokens`, { name: "a", scopes: ["all"] });
      const assistant = await Assistant.withKey(t, url, keyOf(person));
      const page = await visit(t, browser, await assistant.link("user_current_list_repos"));
      await signInByKey(page, keyOf(person));
      await page.getByLabel("Your key").fill("0".repeat(40));
      await pressByKeyboard(page, "Connect");
      await page.goto(await assistant.link("user_current_list_repos"));
      await expectScreen(page, "key-refused", /The API refused your key/);
      await page.getByLabel("Your key").fill(made.sha1);
      await pressByKeyboard(page, "Connect");
      await expectToActAs(assistant, person);
    }
  });

  await t.test("one person has an account at each of two APIs", async (t) => {
    const api = { spec: common.SPECGATE_SPEC, whitelist: "GET /user/repos", identity: "account" };
    const apis = JSON.stringify(people.map((_, i) => ({ name: `git${i}`, ...api })));
    const { url } = await startSpecgate(t, { ...callers, SPECGATE_APIS: apis, SPECGATE_STORE: temporaryFolder() });
    const assistant = await Assistant.withKey(t, url, keyOf(people[0]));
    const page = await visit(t, browser, new URL("/page", url).href);
    await signInByKey(page, keyOf(people[0]));
    for (const [i, login] of people.entries()) {
      const made = await gitea.api<{ sha1: string }>(login, `/users/${login}/tokens`, { name: "b", scopes: ["all"] });
      await page.goto(await assistant.link(`git${i}_user_current_list_repos`));
      await page.getByLabel("Your key").fill(made.sha1);
      await pressByKeyboard(page, "Connect");
    }
    for (const [i, login] of people.entries()) {
      const listed = await assistant.ok(`git${i}_user_current_list_repos`, { _fields: ["name"] });
      assert.deepEqual(listed.match(/private-of-[\w-]+/g), [`private-of-${login}`]);
    }
    await pressByKeyboard(page, "specgate");
    await expectScreen(page, "accounts", /Your accounts git0 \S+ Connected git1 \S+ Connected/);
  });

  await t.test("specgate login connects for a server over stdio, and logout removes", async (t) => {
    const desk = new Desk(t, { ...common, ...(await gitea.register("http://127.0.0.1/page/callback/account", false)) });
    const options = { env: desk.env, encoding: "utf8" } as const;
    const checked = await specgate(["check"], options);
    assert.match(String(checked.stdout), /the redirect URL is http:\/\/127.0.0.1\/page\/callback\/account\n/);
    const login = specgate(["login"], options);
    const page = await visit(t, browser, await desk.opened());
    await pressByKeyboard(page, "Connect");
    await gitea.signIn(page, people[1]);
    await gitea.consent(page, "Authorize Application");
    assert.match(await words(page), /account is connected/);
    assert.match(String((await login).stdout), /is connected/);
    const assistant = await desk.startAssistant();
    await expectToActAs(assistant, people[1]);
    await specgate(["logout"], options);
    assert.match(await assistant.refused("user_current_list_repos"), /specgate login/);
  });
});
