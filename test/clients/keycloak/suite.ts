// The official clients, from their first 401 through Keycloak to a call that arrives with that person's own token.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { type TestContext, test } from "node:test";
import { promisify } from "node:util";
import { binary, serve, startSpecgate, temporaryFolder } from "../harness.ts";
import { Assistant } from "../page/assistant.ts";
import { expectScreen, pressByKeyboard, startBrowser, visit } from "../page/browser.ts";
import { Person, password } from "../person.ts";
import { ask, makeRealm, secret, startKeycloak } from "./realm.ts";

const spec = { openapi: "3.0.3", info: { title: "Notes" }, paths: { "/me": { get: { operationId: "whoAmI" } } } };
const whoAmI = { name: "who_am_i", arguments: {} };

interface Introspection {
  active: boolean;
  username: string;
  aud: string;
  azp: string;
}

/** Starts an API that has Keycloak judge each token, and answers with whose it is. */
function startAPI(t: TestContext, issuer: string): Promise<string> {
  return serve(t, async (request, response) => {
    const token = request.headers.authorization?.replace("Bearer ", "") ?? "";
    const form = { token, client_id: "notes-api", client_secret: secret };
    const { active, username, aud, azp } = await ask<Introspection>(issuer, "token/introspect", form);
    response.writeHead(active ? 200 : 401, { "Content-Type": "application/json" });
    response.end(JSON.stringify({ seen: `${username} for ${aud} through ${azp}` }));
  });
}

function ping(url: string, token: string | undefined): Promise<Response> {
  return fetch(url, {
    method: "POST",
    headers: { Authorization: `Bearer ${token ?? assert.fail("no token")}`, "Content-Type": "application/json" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" }),
  });
}

test("Keycloak", async (t) => {
  const issuer = await makeRealm(await startKeycloak(t));
  const settings = {
    SPECGATE_SPEC: JSON.stringify(spec),
    SPECGATE_BASE_URL: await startAPI(t, issuer),
    SPECGATE_OAUTH_ISSUER: issuer,
    SPECGATE_OAUTH_AUDIENCE: "specgate",
    SPECGATE_OAUTH_SCOPES: "mcp",
    SPECGATE_CALLERS: JSON.stringify([{ name: "staff", claims: { scope: "mcp" } }]),
    SPECGATE_IDENTITY: "exchange",
    SPECGATE_TOKEN_URL: `${issuer}/protocol/openid-connect/token`,
    SPECGATE_CLIENT_ID: "specgate",
    SPECGATE_CLIENT_SECRET: secret,
    SPECGATE_TOKEN_PARAMS: "audience=notes-api",
  };
  const fixedClient = { ...settings, SPECGATE_OAUTH_CLIENT_ID: "mcp-clients" };

  for (const [name, chosen] of Object.entries({
    "registration at Keycloak": settings,
    "a fixed client": fixedClient,
  })) {
    await t.test(`with ${name}, two people each reach the API as themselves`, async (t) => {
      const { url } = await startSpecgate(t, chosen);
      const [first, second] = [new Person("user-1"), new Person("user-2")];
      const clients = { "user-1": await first.connectSDK1(t, url), "user-2": await second.connectSDK2(t, url) };
      for (const login of ["user-1", "user-2", "user-1", "user-2"] as const) {
        const result = JSON.stringify(await clients[login].callTool(whoAmI));
        assert.match(result, new RegExp(`${login} for notes-api through specgate`));
      }
      assert.equal(first.saved.client?.client_id === second.saved.client?.client_id, chosen === fixedClient);
    });
  }

  await t.test("in Chromium, the page signs a person in there, and shows a request to them alone", async (t) => {
    const guarded = {
      SPECGATE_PAGE_CLIENT_ID: "page",
      SPECGATE_CONFIRM: whoAmI.name,
      SPECGATE_STORE: temporaryFolder(),
    };
    const [{ url }, browser] = await Promise.all([startSpecgate(t, { ...fixedClient, ...guarded }), startBrowser(t)]);
    const person = new Person("user-1");
    await person.connectSDK2(t, url);
    const assistant = await Assistant.withKey(t, url, person.saved.tokens?.access_token);
    const link = await assistant.link(whoAmI.name);
    const signIn = async (login: string) => {
      const page = await visit(t, browser, link);
      await pressByKeyboard(page, "Continue with single sign-on");
      await page.locator("#username").fill(login);
      await page.locator("#password").fill(password);
      await Promise.all([page.waitForURL(link), page.keyboard.press("Enter")]);
      return page;
    };
    await expectScreen(await signIn("user-2"), "somebody-else", /somebody else's/, /user-2@example.com/);
    const page = await signIn("user-1");
    await expectScreen(page, "signed-in", /Call who_am_i\?/, /user-1@example.com/);
    await pressByKeyboard(page, "Approve");
    assert.match(await assistant.ok(whoAmI.name), /user-1 for notes-api/);
  });

  await t.test("an ID token is refused, although its audience is listed", async (t) => {
    const { url } = await startSpecgate(t, {
      ...fixedClient,
      SPECGATE_OAUTH_AUDIENCE: "specgate,mcp-clients",
      SPECGATE_OAUTH_SCOPES: "openid,mcp",
      SPECGATE_CALLERS: JSON.stringify([{ name: "one", claims: { preferred_username: "user-1" } }]),
    });
    const person = new Person("user-1");
    await person.connectSDK1(t, url);
    assert.equal((await ping(url, person.saved.tokens?.access_token)).status, 200);
    assert.equal((await ping(url, person.saved.tokens?.id_token)).status, 401);
  });

  await t.test("a token short of a caller's scope is told which to ask for", async (t) => {
    const person = new Person("user-1");
    await person.connectSDK2(t, (await startSpecgate(t, fixedClient)).url);
    const writers = JSON.stringify([{ name: "writers", claims: { scope: "notes:write" } }]);
    const { url } = await startSpecgate(t, { ...fixedClient, SPECGATE_CALLERS: writers });
    const refusal = await ping(url, person.saved.tokens?.access_token);
    assert.equal(refusal.status, 403);
    assert.match(refusal.headers.get("WWW-Authenticate") ?? "", /"insufficient_scope".*scope="mcp notes:write"/);
  });

  await t.test("a fixed client that sends iss is refused by SDK 2, as check warns", async (t) => {
    const env = { ...settings, SPECGATE_OAUTH_CLIENT_ID: "sends-iss" };
    const { url } = await startSpecgate(t, env);
    await assert.rejects(new Person("user-1").connectSDK2(t, url), /issuer/i);
    const { stdout, stderr } = await promisify(execFile)(binary, ["check"], { env });
    assert.match(stdout + stderr, /the issuer adds iss to its redirects/);
  });
});
