import { Readable } from "node:stream";
import { stringify } from "csv-stringify/sync";
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import type { Gateway } from "../gateway";
import { auditList, SEALED_ENTRY } from "./routes/audit";
import { type PreparedRoute, prepareRoute } from "./shim/mount";
import type { Route, WireObject } from "./shim/route";

const PAGE_SIZE = 100;

const CSV_COLUMNS = {
  id: "id",
  occurred_at: "occurred_at",
  action: "action",
  "actor.display_name": "actor_name",
  "actor.principal.kind": "actor_kind",
  "actor.principal.id": "actor_id",
  "actor.actor_user_id": "actor_user_id",
  "actor.agent_id": "actor_agent_id",
  session_id: "session_id",
  agent_id: "agent_id",
  call_id: "call_id",
  detail: "detail",
  workspace_id: "workspace_id",
  previous_hash: "previous_hash",
  hash: "hash",
  decision: "decision",
  "call.summary": "summary",
  "call.reason": "reason",
};

// Every cell is quoted, so that a spreadsheet which splits on semicolons finds no formula inside one either.
const CSV = {
  columns: CSV_COLUMNS,
  escape_formulas: true,
  quoted: true,
  record_delimiter: "windows",
} as const;

const FORMATS = {
  jsonl: {
    type: "application/x-ndjson",
    fields: SEALED_ENTRY,
    heading: "",
    lines: (entries: WireObject[]) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join(""),
  },
  csv: {
    type: "text/csv",
    fields: `${SEALED_ENTRY} decision call { summary reason }`,
    // Without the byte order mark, Excel garbles every name that is not ASCII.
    heading: stringify([], { ...CSV, header: true, bom: true }),
    lines: (entries: WireObject[]) => stringify(entries, CSV),
  },
};
type Format = keyof typeof FORMATS;

/** The list's filters come from the request, and its paging from us. */
const routeFor = (format: Format): Route => ({
  ...auditList(FORMATS[format].fields),
  extra: {
    fields: {
      format: z
        .string()
        .trim()
        .toLowerCase()
        .pipe(z.enum(["jsonl", "csv"]))
        .default("jsonl"),
    },
    derived: ["order", "limit", "cursor"],
    adapt: ({ order, limit, cursor }) => ({ order, limit, cursor }),
  },
});

interface EntryPage {
  items: WireObject[];
  next_cursor: string | null;
}
type ReadPage = (paging: WireObject) => Promise<EntryPage>;

/** Stops at `lastId`, or the export of a busy workspace would never end. */
async function* download(format: Format, readPage: ReadPage, lastId: number): AsyncGenerator<string> {
  yield FORMATS[format].heading;
  let cursor: string | null = null;
  do {
    const page: EntryPage = await readPage({ order: "OLDEST_FIRST", limit: PAGE_SIZE, cursor });
    const entries = page.items.filter(({ id }) => Number(id) <= lastId);
    yield FORMATS[format].lines(entries);
    cursor = entries.length === PAGE_SIZE ? page.next_cursor : null;
  } while (cursor);
}

export function mountAuditExport(app: FastifyInstance, gateway: Gateway): void {
  const routes: Partial<Record<Format, PreparedRoute>> = {};
  const prepared = (format: Format): PreparedRoute =>
    (routes[format] ??= prepareRoute(gateway, routeFor(format)));
  app.get("/v1/audit/export", async (request, reply) => {
    const fields = await prepared("jsonl").readFields(request, await gateway.contextFor(request));
    const format = fields.format as Format;
    const { run } = prepared(format);
    // Each page has its own context, so that a reader who loses access gets no further page.
    const readPage: ReadPage = async (paging) =>
      (await run({ ...fields, ...paging }, await gateway.contextFor(request))) as unknown as EntryPage;

    // This first read also brings any refusal, while a status can still be sent.
    const [newest] = (await readPage({ limit: 1 })).items;
    return reply
      .type(`${FORMATS[format].type}; charset=utf-8`)
      .header("content-disposition", `attachment; filename="countersign-audit.${format}"`)
      .send(Readable.from(download(format, readPage, Number(newest?.id ?? 0)), { objectMode: false }));
  });
}
