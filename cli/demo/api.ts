import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { type JsonObject, type RequestOptions, requestJson } from "../../client/http";

// The database is in this process, and a slow machine must not look like a server that is away.
const TIMEOUT_MS = 120_000;

export interface SessionEvent {
  type: string;
  data: JsonObject;
}

/** A person of the demo, who has the public API and nothing else. */
export class Api {
  private cookie = "";

  constructor(private readonly url: string) {}

  /** Makes the first owner, and logs in. */
  async setUp(token: string, name: string): Promise<void> {
    const login = { email: "demo@countersign.invalid", password: randomUUID() };
    const workspace = { workspace_name: "Demo", workspace_slug: "demo" };
    await this.send("POST", "/v1/auth/bootstrap", {
      bootstrap_token: token,
      display_name: name,
      ...login,
      ...workspace,
    });
    await this.send("POST", "/v1/auth/login", login);
  }

  /** Invites a member, and gives them logged in. */
  async invite(name: string): Promise<{ api: Api; userId: string }> {
    const email = `${randomUUID()}@countersign.invalid`;
    const { invite_token: token } = await this.send<JsonObject>("POST", "/v1/invites", {
      email,
      role: "member",
    });
    const api = new Api(this.url);
    const joining = { token, password: randomUUID(), display_name: name };
    const { user_id } = await api.send<{ user_id: string }>("POST", "/v1/invites/accept", joining);
    return { api, userId: user_id };
  }

  async send<Answer>(method: RequestOptions["method"], path: string, body?: object): Promise<Answer> {
    const headers = { cookie: this.cookie, "x-requested-with": "demo", "idempotency-key": randomUUID() };
    const answer = await requestJson({ url: this.url, timeoutMs: TIMEOUT_MS }, path, body, {
      method,
      headers,
    });
    this.cookie ||= answer.cookies.join("; ");
    return answer.body as Answer;
  }

  /** A session's server-sent events. */
  async *events(sessionId: string): AsyncGenerator<SessionEvent> {
    const { body } = await fetch(`${this.url}/v1/sessions/${sessionId}/events`, {
      headers: { cookie: this.cookie },
    });
    let type = "";
    for await (const line of createInterface({ input: Readable.from(body ?? []) })) {
      const [, field, value = ""] = /^(event|data): (.*)$/s.exec(line) ?? [];
      if (field === "event") type = value;
      if (field === "data") yield { type, data: (JSON.parse(value) as SessionEvent).data };
    }
  }
}
