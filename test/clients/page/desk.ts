// A person's own computer, whose BROWSER only writes down what it is asked to open.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { setTimeout } from "node:timers/promises";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { binary, temporaryFolder } from "../harness.ts";
import { Assistant } from "./assistant.ts";

export class Desk {
  readonly env: Record<string, string>;
  private readonly t: TestContext;
  private readonly note: string;

  constructor(t: TestContext, settings: Record<string, string>) {
    const home = temporaryFolder();
    const browser = join(home, "my browser");
    this.t = t;
    this.note = join(home, "opened");
    writeFileSync(browser, `#!/bin/sh\necho "$1" > "$HOME/opening" && mv "$HOME/opening" "$HOME/opened"\n`, {
      mode: 0o700,
    });
    this.env = {
      ...settings,
      HOME: home,
      SPECGATE_STORE: join(home, "store"),
      BROWSER: browser,
      PATH: "/usr/bin:/bin",
    };
  }

  startAssistant(): Promise<Assistant> {
    return Assistant.connect(this.t, new StdioClientTransport({ command: binary, env: this.env }));
  }

  /** Waits until specgate opens the browser, and returns the address. */
  async opened(): Promise<string> {
    for (let tries = 0; tries < 2400 && !existsSync(this.note); tries++) {
      await setTimeout(50);
    }
    const address = readFileSync(this.note, "utf8").trim();
    rmSync(this.note);
    return address;
  }
}
