import {
  Arg,
  ByCredential,
  Ctx,
  enumType,
  Field,
  ID,
  InputType,
  JSONObject,
  Mutation,
  OPTIONAL,
  Query,
  type RequestContext,
  Resolver,
  unauthorized,
  type ValueOf,
} from "../../../schema";
import { isUuid, sql } from "../../../store";
import { mask } from "../../access-control";
import { fromEngine } from "../events/present";
import { changeSession } from "../sessions/locked-session";
import { Claim } from "./claim";
import { claimTurn } from "./claim-turn";
import { heldTurn, leaseExpiry } from "./lease";

const EngineEventType = enumType(
  "EngineEventType",
  "Internal: the events that a worker may write. A call's are the gate's.",
  {
    system: "A note from the engine.",
    assistant: "Text from the model.",
    error: "A failure of the engine.",
  },
);

@InputType("Internal: an event of the worker's turn.")
class EngineEventInput {
  @Field(() => EngineEventType, "What kind it is.")
  type!: ValueOf<typeof EngineEventType>;

  @Field(() => String, "An event whose key the turn has already is skipped, so a repeat is safe.", OPTIONAL)
  key?: string | null;

  @Field(() => JSONObject, "Its data, as /v1 gives it.")
  data!: object;
}

@Resolver()
export class LeaseResolver {
  @Mutation(() => Claim, "Internal: takes the turn that has waited longest, if there is one.", OPTIONAL)
  @ByCredential("worker_token")
  claimTurn(
    @Arg("sandboxed", () => Boolean, "Whether the worker has a sandbox.") sandboxed: boolean,
    @Ctx() ctx: RequestContext,
  ): Promise<Claim | null> {
    return claimTurn(ctx.services, sandboxed);
  }

  @Query(
    () => [ID],
    "Internal: those of a worker's sessions whose folders must go, as they are erased or past retention.",
  )
  @ByCredential("worker_token")
  async emptiedSessions(
    @Arg("among", () => [ID], "The sessions that it has folders of.") among: string[],
    @Ctx() { store }: RequestContext,
  ): Promise<string[]> {
    const emptied = await store.rows<{ id: string }>(
      sql`SELECT id FROM sessions WHERE id = ANY(${among.filter(isUuid)}) AND texts_since IS NULL`,
    );
    return emptied.map(({ id }) => id);
  }

  @Mutation(() => Boolean, "Internal: renews the lease, and says whether the turn has been interrupted.")
  @ByCredential("lease_token")
  async renewLease(@Ctx() ctx: RequestContext): Promise<boolean> {
    const turn = await ctx.store.first<{ interrupted: boolean }>(sql`
      UPDATE turns SET lease_expires_at = ${leaseExpiry}
      WHERE lease_hash = ${ctx.runner.tokenHash} AND lease_expires_at > clock_timestamp() RETURNING interrupted`);
    if (!turn) throw unauthorized();
    return turn.interrupted;
  }

  @Mutation(() => Boolean, "Internal: appends events to the worker's turn, and says whether any was new.")
  @ByCredential("lease_token")
  async appendEvents(
    @Arg("events", () => [EngineEventInput], "The events, in order.") events: EngineEventInput[],
    @Ctx() ctx: RequestContext,
  ): Promise<boolean> {
    const { runner } = ctx;
    const masked = await Promise.all(
      events.map(async ({ type, key, data }) => {
        const content = fromEngine(type, data);
        content.detail = await mask(content.detail, runner.dataPolicy.redact, runner.workspaceId);
        return { key, content };
      }),
    );
    return ctx.store.queuedTransaction(runner.sessionId, (tx) =>
      changeSession(tx, runner, async (session) => {
        await heldTurn(session, runner);
        const known = await tx.rows<{ key: string }>(sql`
          SELECT key FROM events WHERE session_id = ${runner.sessionId} AND turn_id = ${runner.turnId}
            AND key = ANY(${events.map(({ key }) => key)})`);
        const fresh = masked.filter((event) => !known.some(({ key }) => key === event.key));
        session.attribute(runner);
        for (const { content, key } of fresh) session.emit(content, { key });
        return fresh.length > 0;
      }),
    );
  }
}
