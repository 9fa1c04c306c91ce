import { closeSync, existsSync, mkdirSync, openSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Duplex } from "node:stream";
import { PGlite } from "@electric-sql/pglite";
import { tryLock } from "fs-native-extensions";
import type { Logger } from "pino";
import { embeddedFolder, movedMarker } from "./data-folder";
import type { Database } from "./open";

const AUTHENTICATION_OK = Buffer.from("R\0\0\0\x08\0\0\0\0", "latin1");
const READY_FOR_QUERY = Buffer.from("Z\0\0\0\x05I", "latin1");
const TERMINATE = "X".charCodeAt(0);
/** The fields of an error. No row can look like this, since text holds no NUL. */
const PANIC = /\0VPANIC\0C\w{5}\0M([^\0]*)\0/;
const ENDS_OF_A_QUERY = Buffer.from("SQ");

/** PGlite takes one query at a time, and the driver sends several together. */
function* queriesIn(messages: Buffer): Generator<Buffer> {
  for (let start = 0, at = 0; at < messages.length;) {
    const type = messages.readUInt8(at);
    at += 1 + messages.readInt32BE(at + 1);
    if (ENDS_OF_A_QUERY.includes(type)) yield messages.subarray(start, (start = at));
  }
}

/**
 * PostgreSQL answers a fault in its log, such as a full disk, by starting again. PGlite cannot, and would spin for
 * ever on the next message, even of the same query. What was committed is recovered at the next start.
 */
function exitOnPanic(latest: Buffer, log: Logger): void {
  const cause = PANIC.exec(latest.toString())?.[1];
  if (cause === undefined) return;
  log.fatal(`the embedded database has stopped: ${cause}`);
  process.exit(1);
}

/** Stands in for the driver's socket, so that one driver, with its pool and types, serves both stores. */
class EmbeddedSocket extends Duplex {
  private greeted = false;

  constructor(
    private readonly database: PGlite,
    private readonly log: Logger,
  ) {
    super();
  }

  setNoDelay(): void {}
  ref(): void {}
  unref(): void {}
  override _read(): void {}

  connect(): void {
    process.nextTick(() => this.emit("connect"));
  }

  // The driver corks the stream, so it never writes a part of a query.
  override _writev(chunks: { chunk: Buffer }[], done: (error?: Error) => void): void {
    this.answer(Buffer.concat(chunks.map(({ chunk }) => chunk))).then((reply) => {
      // PGlite never yields by itself, and a run of queries would starve every socket.
      setImmediate(() => this.push(reply));
      done();
    }, done);
  }

  private async answer(messages: Buffer): Promise<Buffer | null> {
    if (!this.greeted) {
      this.greeted = true;
      // The pool reconnects after an error, and expects a clean session.
      await this.database.exec("DEALLOCATE ALL");
      return Buffer.concat([AUTHENTICATION_OK, READY_FOR_QUERY]);
    }
    if (messages[0] === TERMINATE) return null;
    const replies: Buffer[] = [];
    for (const query of queriesIn(messages)) {
      // `execProtocolRaw` would also parse every reply, and keep it for ever.
      await this.database.execProtocolRawStream(query, {
        onRawData: (bytes) => {
          replies.push(Buffer.from(bytes));
          // An error may be split between two parts.
          exitOnPanic(Buffer.concat(replies.slice(-2)), this.log);
        },
      });
    }
    return Buffer.concat(replies);
  }
}

/** Two processes on one folder would lose rows. The system frees this lock however the process ends. */
function lockFolder(dataDir: string): number {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const lock = openSync(join(dataDir, "lock"), "a");
  if (tryLock(lock)) return lock;
  closeSync(lock);
  throw new Error(
    `Another Countersign is using the data folder ${dataDir}. Stop it, or choose another with --data.`,
  );
}

/** Builds the database beside its place, so that a first start that is killed leaves no half of one. */
async function createDatabase(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  renameSync(draft, folder);
}

export async function openEmbedded(dataDir: string, log: Logger): Promise<Database> {
  const lock = lockFolder(dataDir);
  if (existsSync(movedMarker(dataDir))) {
    throw new Error(`The data in ${dataDir} was moved to PostgreSQL. Set DATABASE_URL.`);
  }
  const folder = embeddedFolder(dataDir);
  if (!existsSync(folder)) await createDatabase(folder);
  const database = await PGlite.create(folder);
  return {
    config: { max: 1, idleTimeoutMillis: 0, ssl: false, stream: () => new EmbeddedSocket(database, log) },
    async closeWith(goodbye) {
      await goodbye();
      await database.close();
      closeSync(lock);
    },
  };
}
