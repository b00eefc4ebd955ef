// An API that records its writes, and a person who is asked about them through an official client.
import assert from "node:assert/strict";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { TestContext } from "node:test";
import { Client, type Transport, type VersionNegotiationMode } from "@modelcontextprotocol/client";
import type { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { serve, temporaryFolder } from "./harness.ts";

export const identity = { name: "specgate-confirm", version: "1" };
export const capabilities = { elicitation: { form: {} } };
export const stateless: VersionNegotiationMode = { pin: "2026-07-28" };

type Action = "accept" | "decline" | "cancel";
export type Params = Record<string, unknown>;

interface Call {
  name: string;
  arguments: Params;
}

export function addNote(text: string): Call {
  return { name: "add_note", arguments: { text } };
}

/** The person gives one answer, and declines after that. */
export class Scene {
  writes: string[] = [];
  questions: string[] = [];
  private action: Action = "decline";
  private origin = "";
  private readonly store = temporaryFolder();

  async start(t: TestContext, address?: string): Promise<this> {
    this.origin = await serve(
      t,
      async (request, response) => {
        this.writes.push(await text(request));
        response.writeHead(201, { "Content-Type": "application/json" }).end("{}");
      },
      address,
    );
    return this;
  }

  settings(): Record<string, string> {
    const testdata = join(import.meta.dirname, "../integration/testdata");
    return {
      SPECGATE_SPEC: join(testdata, "openapi.yaml"),
      SPECGATE_WHITELIST_FILE: join(testdata, "whitelist.yaml"),
      SPECGATE_BASE_URL: this.origin,
      SPECGATE_API_KEY: "notes-key-for-the-clients",
      SPECGATE_CONFIRM: "add_note",
      SPECGATE_STORE: this.store,
      SPECGATE_LOG_LEVEL: "error",
    };
  }

  /** Returns the text for the next note. Each is new, since a call that was just decided is not asked about again. */
  begin(action: Action): string {
    Object.assign(this, { action, writes: [], questions: [] });
    return `what the person saw at ${process.hrtime.bigint() % 1_000_000_000n}`;
  }

  answer(question: string): { action: Action; content?: Record<string, never> } {
    this.questions.push(question);
    const action = this.questions.length === 1 ? this.action : "decline";
    return action === "accept" ? { action, content: {} } : { action };
  }

  async connect(t: TestContext, transport: Transport, mode: VersionNegotiationMode = stateless): Promise<Client> {
    const client = new Client(identity, { capabilities, versionNegotiation: { mode } });
    client.setRequestHandler("elicitation/create", ({ params }) => this.answer(params.message));
    t.after(() => client.close());
    await client.connect(transport);
    return client;
  }

  /** Calls, and expects that the person is asked once, and that the write arrives only if they accept. */
  async expectAnswerToDecide(client: Client | ClientV1, action: Action, call = addNote): Promise<void> {
    const text = this.begin(action);
    const result = await client.callTool(call(text));
    assert.equal(this.questions.length, 1, JSON.stringify(result));
    assert.match(this.questions.join(), call === addNote ? /POST \S*\/notes.*what the person saw/s : /person saw/);
    assert.equal(result.isError === true, action !== "accept", JSON.stringify(result));
    assert.deepEqual(this.writes, action === "accept" ? [JSON.stringify({ text })] : []);
  }

  async expectEachAnswerToDecide(client: Client | ClientV1, call = addNote): Promise<void> {
    for (const action of ["accept", "decline", "cancel"] as const) {
      await this.expectAnswerToDecide(client, action, call);
    }
  }

  /** Calls, and expects no write, and an error that gives the reason. */
  async expectNoWrite(client: Client, action: Action, reason: RegExp): Promise<void> {
    const result = await client.callTool(addNote(this.begin(action)));
    assert.equal(result.isError, true, JSON.stringify(result));
    assert.match(JSON.stringify(result.content), reason);
    assert.deepEqual(this.writes, []);
  }
}
