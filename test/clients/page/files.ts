// A person gives and takes files on the page, in Chromium.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { serve, startSpecgate, temporaryFolder } from "../harness.ts";
import { Assistant } from "./assistant.ts";
import { expectScreen, pressByKeyboard, signInByKey, startBrowser, visit } from "./browser.ts";

const form = { properties: { title: { type: "string" }, attachment: { type: "string", format: "binary" } } };
const paths = {
  "/report": { get: { operationId: "getReport" } },
  "/issues/7/assets": {
    post: { operationId: "attach", requestBody: { content: { "multipart/form-data": { schema: form } } } },
  },
};
const hostile = `<img src=x onerror=alert(1)> ${"long".repeat(30)}.html`;
const report = `<script>alert(2)</script>${"<p>Figures</p>".repeat(100)}`;

test("files on the page", async (t) => {
  const uploads: Buffer[] = [];
  const api = await serve(t, async (request, response) => {
    if (request.url === "/report") {
      response.writeHead(200, { "Content-Type": "text/html", "Content-Disposition": `inline; filename="${hostile}"` });
      return response.end(report);
    }
    if (request.method === "POST") {
      uploads.push(await buffer(request));
    }
    const spec = { openapi: "3.0.3", info: { title: "Issues", version: "1" }, paths };
    return response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify(spec));
  });
  const { url, key } = await startSpecgate(t, {
    SPECGATE_SPEC: `${api}/openapi.json`,
    SPECGATE_WHITELIST: "*",
    SPECGATE_CONFIRM: "attach",
    SPECGATE_STORE: temporaryFolder(),
  });
  const assistant = await Assistant.withKey(t, url, key);
  const call = { title: "Signed", attachment: { ask: "the signed contract" } };
  const page = await visit(t, await startBrowser(t), await assistant.link("attach", call));
  await signInByKey(page, key);

  await t.test("a file is chosen, shown in the approval, and sent", async () => {
    const contract = randomBytes(300_000);
    await expectScreen(page, "ask", /Asked for the signed contract/, /POST 127.0.0.1:\d+\/issues\/7\/assets/);
    await page
      .getByLabel("File")
      .setInputFiles({ name: "contract.pdf", mimeType: "application/pdf", buffer: contract });
    await pressByKeyboard(page, "Upload");
    await expectScreen(page, "given", /Your file has arrived/);
    await page.goto(await assistant.link("attach", call));
    await expectScreen(page, "upload-approval", /contract\.pdf \(application\/pdf, 300000 bytes/);
    await pressByKeyboard(page, "Approve");
    await assistant.ok("attach", call);
    assert.deepEqual(
      uploads.map((body) => body.includes(contract)),
      [true],
    );
  });

  await t.test("a page of HTML is only downloaded, and then deleted", async () => {
    await assistant.ok("get_report", { _file: true });
    await pressByKeyboard(page, "specgate");
    await expectScreen(page, "files", /Your files/, /contract\.pdf 300 kB, from you/);
    await page.getByRole("link", { name: "onerror" }).click();
    await expectScreen(page, "file", /<img src=x onerror=alert\(1\)>/, /Type text\/html/);
    const [before, began] = [page.url(), page.waitForEvent("download")];
    await page.getByRole("link", { name: "Download" }).click();
    assert.match((await began).suggestedFilename(), /onerror.*\.html$/);
    assert.equal(page.url(), before);
    assert.equal(await (await page.request.get((await began).url())).text(), report);
    await pressByKeyboard(page, "Delete");
    await expectScreen(page, "deleted", /You have 1 file/);
  });
});
