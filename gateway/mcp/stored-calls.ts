import { createCipheriv, createDecipheriv, createHmac, randomBytes } from "node:crypto";
import type { JSONRPCRequest } from "@modelcontextprotocol/client";
import { parseExact, stringifyExact } from "../../client/exact-json";
import type { GateClient } from "../../client/gate";
import { callKey, type OpenCalls, roundKey, type Started } from "../../client/mcp/open-calls";
import type { McpCallRows } from "../../subgraphs/sessions";

const CIPHER = "aes-256-gcm";
const [NONCE_BYTES, TAG_BYTES] = [12, 16];

/**
 * Open calls in the database, for any replica. One whose client vanished looks like one that is still awaited,
 * so an identical call joins either. Inputs are digested and sealed with the client's key, of which the database
 * has only a hash: masking and erasing need not reach these rows.
 */
export class StoredCalls implements OpenCalls {
  constructor(
    private readonly rows: McpCallRows,
    private readonly clientKey: string,
    private readonly connectionId: string | undefined,
  ) {}

  resume(request: JSONRPCRequest): Promise<string | undefined> {
    return this.rows.resume(this.digest(callKey(request)));
  }

  hold(request: JSONRPCRequest, callId: string): Promise<void> {
    return this.rows.save({
      callId,
      digest: this.digest(callKey(request)),
      requestName: this.connectionId ? this.nameOf(request.id) : null,
      sealedRequest: this.connectionId ? this.seal(stringifyExact(request)) : null,
    });
  }

  release(request: JSONRPCRequest, callId: string): Promise<void> {
    return this.hold(request, callId);
  }

  settle(callId: string): Promise<void> {
    return this.rows.settle(callId, "open");
  }

  async awaitRound(request: JSONRPCRequest, state: unknown, started: Started): Promise<void> {
    if (started !== "passed") await this.rows.addRound(this.digest(roundKey(request, state)), started);
  }

  takeRound(request: JSONRPCRequest, state: unknown): Promise<Started | undefined> {
    return this.rows.takeRound(this.digest(roundKey(request, state)));
  }

  /** Withdraws the call that this request of the connection waits for. One that has started stays open. */
  async cancel(requestId: unknown, gate: GateClient): Promise<void> {
    const callId = await this.rows.cancel(this.nameOf(requestId));
    if (!callId) return;
    await gate.withdraw(callId);
    const answer = await gate.status(callId).catch(() => undefined);
    if (answer?.state === "denied") await this.rows.settle(callId, "cancelled");
  }

  /** The request of this connection that last waited for the call. */
  async requestOf(callId: string): Promise<JSONRPCRequest | undefined> {
    const sealed = await this.rows.sealedRequest(callId);
    if (!sealed) return undefined;
    const decipher = createDecipheriv(CIPHER, this.sealingKey(), sealed.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
    try {
      const text = Buffer.concat([
        decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)),
        decipher.final(),
      ]);
      return parseExact(text.toString()) as JSONRPCRequest;
    } catch {
      // Another connection has taken the call up since.
      return undefined;
    }
  }

  private seal(text: string): Buffer {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.sealingKey(), nonce);
    return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]);
  }

  private sealingKey(): Buffer {
    return this.digest(`seal ${this.connectionId}`);
  }

  private nameOf(requestId: unknown): string {
    return this.digest(`request ${this.connectionId} ${stringifyExact(requestId)}`).toString("base64");
  }

  private digest(text: string): Buffer {
    return createHmac("sha256", this.clientKey).update(text).digest();
  }
}
