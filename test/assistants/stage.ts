// Starts an assistant between a scripted model and specgate, with an empty home.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { TestContext } from "node:test";
import { binary, type Deployment, startSpecgate, temporaryFolder } from "../clients/harness.ts";
import type { Assistant } from "./assistants.ts";
import { Model } from "./model.ts";
import { Person } from "./person.ts";
import { apiKey, Shop } from "./shop.ts";

export type Transport = "stdio" | "HTTP";

/** What a scene plays with. */
export interface Stage {
  model: Model;
  shop: Shop;
  person: Person;
  /** Where specgate is, over HTTP. */
  server: Deployment | undefined;
}

/** APIs to serve in place of the shop. */
export interface Elsewhere {
  /** specgate's settings, with the secrets among them. */
  settings: Record<string, string>;
  secrets: Record<string, string>;
}

/** Runs `play` within one conversation, and expects the assistant to end it well. */
export async function onStage(
  t: TestContext,
  assistant: Assistant,
  transport: Transport,
  play: (stage: Stage) => Promise<void>,
  elsewhere?: Elsewhere,
): Promise<void> {
  const home = temporaryFolder();
  const shop = await new Shop().start(t);
  const model = await new Model(assistant.protocol, assistant.adds).start(t);
  const settings = { ...(elsewhere?.settings ?? shop.settings()), SPECGATE_STORE: join(home, "store") };
  const server = transport === "HTTP" ? await startSpecgate(t, settings) : undefined;
  const person = new Person(home, server?.key);
  const printed = execFileSync(binary, ["connect", assistant.client, ...(server ? ["--url", server.url] : [])], {
    env: { ...settings, BROWSER: person.browser },
    encoding: "utf8",
    stdio: "pipe",
  });

  const { files, command, env } = assistant.launch(printed, model.origin, home);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), content);
  }
  // Of specgate's settings the assistant gets only the secret, so the rest must come from what was printed.
  const secret = server ? { SPECGATE_ACCESS_KEY: server.key } : (elsewhere?.secrets ?? { SPECGATE_API_KEY: apiKey });
  const PATH = [join(import.meta.dirname, "node_modules/.bin"), process.env.PATH].join(delimiter);
  const child = spawn(command[0], command.slice(1), {
    cwd: home,
    env: { PATH, HOME: home, TMPDIR: home, BROWSER: person.browser, DO_NOT_TRACK: "1", ...secret, ...env },
    stdio: ["ignore", "pipe", "pipe"],
    detached: true, // a group of its own, since some start themselves again as a child
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (data) => {
      output = (output + data).slice(-4000);
    });
  }
  const exited = once(child, "exit");
  child.on("exit", () => model.abandon(`${assistant.name} has ended:\n${output}`));
  t.after(async () => {
    if (child.pid && child.exitCode === null && child.signalCode === null) {
      process.kill(-child.pid, "SIGKILL");
    }
    await exited;
  });

  await model.tool(elsewhere ? "run_script" : "list_orders");
  await play({ model, shop, person, server });
  await model.finish();
  assert.deepEqual(await exited, [0, null], output);
}
