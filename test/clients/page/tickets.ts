// An API of 200 tickets, which records the writes that it gets.
import { json } from "node:stream/consumers";
import type { TestContext } from "node:test";
import { serve, temporaryFolder } from "../harness.ts";

type Ticket = Record<string, unknown>;

const id = { name: "id", in: "path", required: true, schema: { type: "integer" } };
const text = { type: "string" };
const body = (properties: object) => ({
  content: { "application/json": { schema: { type: "object", properties, additionalProperties: true } } },
});
const paths = {
  "/tickets/{id}": {
    parameters: [id],
    get: { operationId: "getTicket" },
    patch: {
      operationId: "updateTicket",
      requestBody: body({ title: text, status: text, assignee: text, notes: text }),
    },
    delete: { operationId: "deleteTicket" },
  },
  "/mail": { post: { operationId: "sendMail", requestBody: body({ to: text, subject: text }) } },
};
const subjects = ["Invoice shows the wrong tax", "Export stops halfway", "Cannot reset a password", "Slow search"];

export class Tickets {
  writes: string[] = [];
  tickets = new Map<number, Ticket>();
  settings: Record<string, string> = {};
  /** The API refuses to change this one. */
  locked = 0;

  async start(t: TestContext, title = "Tickets"): Promise<this> {
    for (let id = 1; id <= 200; id++) {
      this.tickets.set(id, {
        id,
        title: `${subjects[id % subjects.length]} (#${id})`,
        status: "open",
        assignee: "support",
      });
    }
    const origin = await serve(t, async (request, response) => {
      const id = Number(request.url?.split("/")[2]);
      const ticket = this.tickets.get(id);
      const answer = (status: number, value: unknown) =>
        response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(value));
      if (request.method === "GET") {
        return answer(ticket ? 200 : 404, ticket ?? {});
      }
      this.writes.push(`${request.method} ${request.url}`);
      if (id === this.locked) {
        return answer(422, { message: `${ticket?.title} is locked` });
      }
      if (request.method === "DELETE") {
        this.tickets.delete(id);
        return answer(200, {});
      }
      return answer(200, Object.assign(ticket ?? {}, await json(request)));
    });
    this.settings = {
      SPECGATE_SPEC: JSON.stringify({ openapi: "3.0.3", info: { title, version: "1" }, paths }),
      SPECGATE_BASE_URL: origin,
      SPECGATE_WHITELIST: "*",
      SPECGATE_CONFIRM: "update_ticket,delete_ticket,send_mail",
      SPECGATE_SCRIPTS: "write",
      SPECGATE_STORE: temporaryFolder(),
      SPECGATE_LOG_LEVEL: "error",
    };
    return this;
  }
}
