import type { JsonObject } from "../../client/http";
import type { Api, SessionEvent } from "./api";
import type { Step } from "./scenes";

/** The scripted agent's session. Its first turn starts it. */
export class DemoSession {
  id = "";
  private turns = 0;
  private stream?: AsyncGenerator<SessionEvent>;
  private readonly seen: SessionEvent[] = [];

  constructor(private readonly api: Api) {}

  /** Has the agent propose these calls together, and gives their ids. */
  async propose(steps: Step[]): Promise<string[]> {
    const id = `demo${++this.turns}`;
    const message = `GATE-SPEC ${JSON.stringify({ id, steps: [steps.map(({ tool, input }) => ({ tool, input }))] })}`;
    if (this.id) {
      await this.api.send("POST", `/v1/sessions/${this.id}/messages`, { message });
    } else {
      const start = { profile_id: "claude-coding-local", repository_id: "sample-app", message };
      this.id = (await this.api.send<{ session_id: string }>("POST", "/v1/sessions", start)).session_id;
      this.stream = this.api.events(this.id);
    }
    return steps.map((_, place) => `toolu_gate_${id}_${place}`);
  }

  /** The data of a call's first event of one of these types, once it has come. */
  async eventOf<Data = JsonObject>(callId: string, ...types: string[]): Promise<Data> {
    for (;;) {
      const found = this.seen.find(({ type, data }) => types.includes(type) && data.tool_use_id === callId);
      if (found) return found.data as Data;
      const next = await this.stream?.next();
      if (!next || next.done) throw new Error("The session's events ended early.");
      if (next.value.type === "error") throw new Error(String(next.value.data.message));
      this.seen.push(next.value);
    }
  }
}
