// An assistant whose client cannot ask its person anything, and so is given links.
import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import { Client, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";

export class Assistant {
  private readonly client = new Client({ name: "specgate-page", version: "1" });

  static async connect(t: TestContext, transport: Transport): Promise<Assistant> {
    const assistant = new Assistant();
    t.after(() => assistant.client.close());
    await assistant.client.connect(transport);
    return assistant;
  }

  static withKey(t: TestContext, url: string, key: string | undefined): Promise<Assistant> {
    const requestInit = { headers: { Authorization: `Bearer ${key}` } };
    return Assistant.connect(t, new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  }

  /** Without isError, either kind of result will do. */
  private async call(name: string, values: Record<string, unknown>, isError?: boolean): Promise<string> {
    const result = await this.client.callTool({ name, arguments: values });
    const text = result.content.map((block) => (block.type === "text" ? block.text : "")).join("\n");
    assert.ok(isError === undefined || isError === (result.isError === true), text);
    return text;
  }

  ok(name: string, values: Record<string, unknown> = {}): Promise<string> {
    return this.call(name, values, false);
  }

  refused(name: string, values: Record<string, unknown> = {}): Promise<string> {
    return this.call(name, values, true);
  }

  /** Applies a plan until none of it is left. */
  async apply(plan: { plan: string }): Promise<void> {
    for (let calls = 0; calls < 10; calls++) {
      if ((await this.call("apply_plan", plan)).includes('"left":0')) {
        return;
      }
    }
    assert.fail("the plan does not end");
  }

  /** Makes a call that waits for the person, and returns its link. */
  async link(name: string, values: Record<string, unknown> = {}): Promise<string> {
    const text = await this.refused(name, values);
    return /^http\S+\/page\S*$/m.exec(text)?.[0] ?? assert.fail(`no link in: ${text}`);
  }
}
