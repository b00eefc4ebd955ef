// The official conformance suite, against an API whose operations bear the names of the tools that it calls.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { request } from "node:http";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { exemptions } from "./conformance-exemptions.ts";
import { type Deployment, serve, startSpecgate, temporaryFolder } from "./harness.ts";

interface Reply {
  status: number;
  type: string;
  body: string | Buffer;
}

interface Check {
  id: string;
  status: "SUCCESS" | "FAILURE" | "WARNING" | "SKIPPED" | "INFO";
  errorMessage?: string;
}

const text: Reply = { status: 200, type: "text/plain", body: "Some text." };
const replies: Record<string, Reply> = {
  test_simple_text: text,
  test_logging_tool: text,
  test_streaming_elicitation: text,
  test_image_content: { status: 200, type: "image/png", body: Buffer.from("89504e470d0a1a0a", "hex") },
  test_embedded_resource: { status: 200, type: "application/pdf", body: Buffer.from("255044462d00ff", "hex") },
  test_error_handling: { status: 500, type: "application/json", body: '{"message":"It broke."}' },
};

async function startGateway(t: TestContext): Promise<Deployment> {
  const api = await serve(t, (req, res) => {
    const reply = replies[req.url?.slice(1) ?? ""] ?? { ...text, status: 404 };
    res.writeHead(reply.status, { "Content-Type": reply.type }).end(reply.body);
  });
  const paths = Object.keys(replies).map((name) => [`/${name}`, { get: { operationId: name, summary: name } }]);
  const spec = { openapi: "3.1.0", info: { title: "Conformance", version: "1" }, paths: Object.fromEntries(paths) };
  return startSpecgate(t, { SPECGATE_SPEC: JSON.stringify(spec), SPECGATE_BASE_URL: api });
}

/** The suite sends no key, so a proxy adds it. Host and Origin pass through as they are. */
async function withKey(t: TestContext, { url, key }: Deployment): Promise<string> {
  const proxy = await serve(t, (req, res) => {
    const headers = { ...req.headers, authorization: `Bearer ${key}` };
    const forwarded = request(url, { method: req.method, headers }, (reply) => {
      reply.pipe(res.writeHead(reply.statusCode ?? 502, reply.headers));
    });
    req.pipe(forwarded.on("error", () => res.destroy()));
  });
  return `${proxy}/mcp`;
}

/** Returns every check, with "scenario/check" as its id. The suite's exit status only says that some check failed. */
async function runSuite(url: string, selection: string[]): Promise<Check[]> {
  const output = temporaryFolder();
  const args = ["server", "--url", url, "--suite", "all", "--output-dir", output, ...selection];
  await once(spawn("conformance", args, { stdio: "ignore" }), "exit");

  const checks: Check[] = [];
  for (const folder of await readdir(output)) {
    const scenario = folder.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, "");
    const found: Check[] = JSON.parse(await readFile(join(output, folder, "checks.json"), "utf8"));
    checks.push(...found.map((check) => ({ ...check, id: `${scenario}/${check.id}` })));
  }
  return checks;
}

const failed = (check: Check): boolean => check.status === "FAILURE" || check.status === "WARNING";

test("conformance", async (t) => {
  const url = await withKey(t, await startGateway(t));
  const selections: Record<string, string[]> = {
    "every scenario, each at its default revision": [],
    "revision 2026-07-28": ["--spec-version", "2026-07-28"],
  };
  const failures: Check[] = [];

  for (const [name, selection] of Object.entries(selections)) {
    await t.test(name, async (t) => {
      const checks = await runSuite(url, selection);
      failures.push(...checks.filter(failed));
      const applicable = checks.filter(({ id }) => !exemptions.some((exemption) => exemption.checks.test(id)));
      assert.deepEqual(
        applicable.filter(failed).map((check) => `${check.id}: ${check.errorMessage}`),
        [],
      );

      const passed = applicable.filter((check) => check.status === "SUCCESS");
      for (const scenario of ["server-stateless", "tools-list", "tools-call-image", "dns-rebinding-protection"]) {
        assert.ok(
          passed.some(({ id }) => id.startsWith(`${scenario}/`)),
          `${scenario} did not run`,
        );
      }
      t.diagnostic(`${passed.length} checks passed`);
    });
  }

  await t.test("every exemption is needed", (t) => {
    for (const { checks, reason } of exemptions) {
      const ids = new Set(failures.map(({ id }) => id).filter((id) => checks.test(id)));
      assert.notEqual(ids.size, 0, `nothing fails because ${reason}`);
      t.diagnostic(`${ids.size} exempt: ${reason}`);
    }
  });
});
