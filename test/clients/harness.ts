// Shared by every suite in this folder. `make test-clients` runs each *.test.ts.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { setTimeout } from "node:timers/promises";

export const binary: string = join(import.meta.dirname, "../../bin/specgate");

/** Turns a server that never starts into a failure, in milliseconds. It measures nothing. */
const patience = 600_000;

export interface Deployment {
  url: string;
  key: string;
}

const folders: string[] = [];

// Node exits only when every child has ended and every pipe is closed, so nothing still writes there.
process.once("exit", () => {
  for (const folder of folders) {
    rmSync(folder, { recursive: true, force: true });
  }
});

/** Returns an empty folder that lasts as long as this process. */
export function temporaryFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "specgate-test-")));
  folders.push(folder);
  return folder;
}

async function listen(server: Server, address = "127.0.0.1:0"): Promise<string> {
  const [host, port] = address.split(":");
  await once(server.listen(Number(port), host), "listening");
  return `${host}:${(server.address() as AddressInfo).port}`;
}

/** Serves `listener` on loopback, or at `address`, until the test ends, and returns its origin. */
export async function serve(t: TestContext, listener: RequestListener, address?: string): Promise<string> {
  const server = createServer(listener);
  t.after(() => server.close().closeAllConnections());
  return `http://${await listen(server, address)}`;
}

/** Returns a host and port on loopback at which nothing listens. */
export async function freeAddress(): Promise<string> {
  const placeholder = createServer();
  const address = await listen(placeholder);
  await once(placeholder.close(), "close");
  return address;
}

/** Keeps `child` running until the test ends, and returns once it answers at `url`. */
export async function awaitServer(t: TestContext, child: ChildProcess, url: string): Promise<void> {
  const exited = once(child, "exit");
  t.after(async () => {
    child.kill();
    await exited;
  });
  for (const end = Date.now() + patience; Date.now() < end && child.exitCode === null; await setTimeout(50)) {
    if ((await fetch(url).catch(() => undefined))?.ok) {
      return;
    }
  }
  throw new Error(`${child.spawnfile} never answered at ${url}`);
}

/** Runs the binary over HTTP, with these settings alone, until the test ends. */
export async function startSpecgate(t: TestContext, settings: Record<string, string>): Promise<Deployment> {
  const address = settings.SPECGATE_ADDR ?? (await freeAddress());
  const key = "access-key-for-the-clients";
  const env = {
    SPECGATE_TRANSPORT: "http",
    SPECGATE_ADDR: address,
    SPECGATE_ACCESS_KEY: key,
    SPECGATE_LOG_LEVEL: "error",
    ...settings,
  };
  const child = spawn(binary, { env, stdio: ["ignore", "ignore", "inherit"] });
  await awaitServer(t, child, `http://${address}/health`);
  return { url: `http://${address}/mcp`, key };
}
