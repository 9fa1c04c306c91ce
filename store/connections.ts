import { Socket } from "node:net";
import { Client, type ClientBase, type Pool, type PoolClient, type PoolConfig } from "pg";
import type { Logger } from "pino";
import { READ_ONLY } from "./failures";

/** How long a request waits for a connection, a lock or its turn. Our clients allow 10 seconds in all. */
export const WAIT_MS = 5000;
/** A replica that freezes or is cut off must not keep its locks from the others. */
const ABANDONED_TRANSACTION_MS = 30_000;
/** A new connection plans every statement again, so one is kept across the pauses between answers. */
const IDLE_MS = 10 * 60_000;
const CHECK_MS = 500;
const SUSPICIOUS_MS = 1500;
const PROBE_MS = 4000;
const GOODBYE_MS = 2000;

/** A process's connections to PostgreSQL, which it cuts when the database stops answering. */
export class Connections {
  readonly config: PoolConfig;
  private readonly sockets = new Set<Socket>();
  private readonly heldSince = new Map<PoolClient, number>();
  private readonly readOnly = new WeakSet<ClientBase>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    databaseUrl: string,
    poolSize: number | undefined,
    private readonly log: Logger,
  ) {
    this.config = {
      connectionString: databaseUrl,
      application_name: "countersign",
      max: poolSize,
      connectionTimeoutMillis: WAIT_MS,
      idleTimeoutMillis: IDLE_MS,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      stream: () => this.newSocket(),
      onConnect: (client) => this.prepare(client),
    };
  }

  watch(pool: Pool): void {
    pool.on("acquire", (client) => this.heldSince.set(client, performance.now()));
    pool.on("release", (_, client) => {
      this.heldSince.delete(client);
      // It would stay read-only after a failover, or once the database's default has changed back.
      if (this.readOnly.has(client)) void (client as unknown as Client).end();
    });
    this.timer = setTimeout(() => void this.check(), CHECK_MS).unref();
  }

  /** A frozen database never acknowledges a goodbye. One that answers is given all the time that it needs. */
  async closeWith(goodbye: () => Promise<void>): Promise<void> {
    const impatient = setInterval(() => this.heldSince.size === 0 && this.cut(), GOODBYE_MS);
    await goodbye().finally(() => clearInterval(impatient));
    clearTimeout(this.timer);
    for (const socket of this.sockets) socket.unref();
  }

  private newSocket(): Socket {
    const socket = new Socket();
    this.sockets.add(socket);
    return socket.once("close", () => this.sockets.delete(socket));
  }

  // By SET, since PgBouncer refuses these as startup parameters.
  private async prepare(client: ClientBase): Promise<void> {
    (client as Client).connection.on("errorMessage", ({ code }: { code: string }) => {
      if (code === READ_ONLY) this.readOnly.add(client);
    });
    // The planner overrates access predicates, and JIT then spends seconds compiling a statement of milliseconds.
    // In another style, a time would be misread.
    await client.query({
      text: `SET idle_in_transaction_session_timeout = ${ABANDONED_TRANSACTION_MS}; SET lock_timeout = ${WAIT_MS}; SET jit = off; SET DateStyle = ISO`,
      query_timeout: WAIT_MS,
    } as { text: string });
  }

  /** A time limit on statements would take a long report for a frozen database. A new connection tells them apart. */
  private async check(): Promise<void> {
    const isSuspicious = [...this.heldSince.values()].some(
      (since) => performance.now() - since > SUSPICIOUS_MS,
    );
    if (isSuspicious) {
      const heard = new Map([...this.sockets].map((socket) => [socket, socket.bytesRead]));
      const isSilent =
        !(await this.answers()) && [...heard].every(([socket, bytes]) => socket.bytesRead === bytes);
      if (isSilent) {
        this.log.warn("the database has stopped answering, so its connections are cut");
        this.cut(heard.keys());
      }
    }
    this.timer?.refresh();
  }

  /** A refusal is an answer too. */
  private async answers(): Promise<boolean> {
    const socket = this.newSocket().unref();
    const probe = new Client({ ...this.config, stream: () => socket }).on("error", () => {});
    const deadline = setTimeout(() => socket.destroy(), PROBE_MS).unref();
    try {
      await probe.connect();
      await probe.query("SELECT 1");
      return true;
    } catch (error) {
      return "severity" in (error as object);
    } finally {
      void probe.end().then(() => clearTimeout(deadline));
    }
  }

  private cut(sockets: Iterable<Socket> = this.sockets): void {
    for (const socket of sockets) socket.destroy();
  }
}
