import { randomUUID } from "node:crypto";
import { checkAgainstOpenApi } from "./openapi";
import { serverSentEvents, subscribe } from "./stream";

/** One party's view of a server. Every answer of the shim is checked against the OpenAPI document. */
export class Api {
  constructor(
    readonly url,
    readonly headers = {},
  ) {}

  static bearer(url, secret) {
    return Object.assign(new Api(url, { authorization: `Bearer ${secret}` }), { secret });
  }

  static async login(url, email, password) {
    const { status, body, headers } = await new Api(url).send("POST", "/v1/auth/login", { email, password });
    if (status !== 200) throw new Error(`Login failed: ${JSON.stringify(body)}`);
    const cookie = headers.getSetCookie()[0].split(";")[0];
    return Object.assign(new Api(url, { cookie }), { userId: body.user_id, email, password });
  }

  /** The same party, on another replica. */
  at(url) {
    return Object.assign(new Api(url), this, { url });
  }

  /** A body that is a string goes as it is. A header that is null is left out. */
  async send(method, path, body?, moreHeaders = {}) {
    const defaults = {
      "content-type": "application/json",
      "x-requested-with": "test",
      "idempotency-key": randomUUID(),
    };
    const more = Object.fromEntries(
      Object.entries(moreHeaders).map(([name, value]) => [name.toLowerCase(), value]),
    );
    const headers = Object.entries({ ...defaults, ...this.headers, ...more }).filter(
      ([, value]) => value !== null,
    );
    const sent = body ?? (["GET", "DELETE"].includes(method) ? undefined : {});
    const response = await fetch(this.url + path, {
      method,
      headers,
      body: typeof sent === "object" ? JSON.stringify(sent) : sent,
    });
    const text = await response.text();
    const answer = /^application\/(graphql-response\+)?json/.test(response.headers.get("content-type"))
      ? JSON.parse(text)
      : text;
    if (/^\/(v1|gate)\b/.test(path) && path !== "/v1/openapi.json")
      checkAgainstOpenApi(method, response.url, response.status, answer);
    return { status: response.status, body: answer, headers: response.headers };
  }

  private async succeed(method, path, body?) {
    const answer = await this.send(method, path, body);
    if (answer.status >= 300)
      throw new Error(`${method} ${path}: ${answer.status} ${JSON.stringify(answer.body)}`);
    return answer.body;
  }

  get(path) {
    return this.succeed("GET", path);
  }
  post(path, body?) {
    return this.succeed("POST", path, body);
  }
  put(path, body?) {
    return this.succeed("PUT", path, body);
  }
  patch(path, body?) {
    return this.succeed("PATCH", path, body);
  }
  delete(path) {
    return this.succeed("DELETE", path);
  }

  /** Such as "403 FORBIDDEN role", or just the status of a success. */
  async refusal(method, path, body?, headers?) {
    const { status, body: answer } = await this.send(method, path, body, headers);
    return [status, answer.error?.code, answer.error?.details?.reason_code].filter(Boolean).join(" ");
  }

  async sendGraphql(query, variables?) {
    return (await this.send("POST", "/graphql", { query, variables })).body;
  }

  async graphql(query, variables?) {
    const answer = await this.sendGraphql(query, variables);
    if (answer.errors || !answer.data) throw new Error(`GraphQL refused: ${JSON.stringify(answer)}`);
    return answer.data;
  }

  async key(scopes, more = {}) {
    const { key, secret } = await this.post("/v1/api-keys", { kind: "personal", scopes, ...more });
    return Object.assign(Api.bearer(this.url, secret), { keyId: key.id });
  }

  subscribe(query, variables?) {
    return subscribe(this.url, this.headers, query, variables);
  }

  events(sessionId, headers = {}) {
    return serverSentEvents(`${this.url}/v1/sessions/${sessionId}/events`, { ...this.headers, ...headers });
  }
}
