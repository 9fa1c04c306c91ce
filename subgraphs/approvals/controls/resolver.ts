import {
  actorOf,
  atMostBytes,
  Check,
  Ctx,
  Field,
  ID,
  Input,
  InputType,
  Int,
  Mutation,
  ObjectType,
  OPTIONAL,
  ApiError,
  type RequestContext,
  Resolver,
  Scoped,
  SessionAccess,
} from "../../../schema";
import { topics } from "../../../store";
import {
  type AuditAction,
  maskForCaller,
  MutationInput,
  type ReceiptDraft,
  ReceiptStatus,
  write,
  Written,
} from "../../access-control";
import { assertOpen, changeSession, findTurn, interruptTurn, type LockedSession } from "../../sessions";
import { cancelUnstarted } from "../calls/move-call";
import { endSession } from "./end-session";

@InputType("A session to control.")
class SessionInput extends MutationInput {
  @Field(() => ID, "The session.")
  sessionId!: string;
}

@InputType("A turn to interrupt.")
class InterruptSessionInput extends SessionInput {
  @Field(() => ID, "The turn. Naming it keeps a late click from stopping the next one.")
  targetTurnId!: string;
}

@InputType("A session to pause, resume or end.")
class ControlSessionInput extends SessionInput {
  @Field(() => Int, "The session's `revision` when the caller read it.")
  expectedRevision!: number;

  @Field(() => String, "Why, for the receipt: 8 KiB at most.", OPTIONAL)
  @Check(atMostBytes(8192))
  reason?: string | null;
}

@ObjectType("A control that has been accepted.")
class ControlPayload extends Written {
  @Field(() => ReceiptStatus, "How far it has got. An interruption succeeds when its turn has ended.")
  receiptStatus!: ReceiptStatus;
}

function control(
  ctx: RequestContext,
  operation: AuditAction,
  input: SessionInput,
  work: (session: LockedSession, receipt: ReceiptDraft) => Promise<object>,
): Promise<ControlPayload> {
  const { sessionId } = input;
  return write(
    ctx,
    { operation, target: { sessionId }, input, detail: {}, concurrent: true },
    (tx, receipt) =>
      changeSession(tx, { workspaceId: ctx.caller.workspaceId, sessionId }, (session) =>
        work(session, receipt),
      ),
  );
}

async function changeAdmission(
  ctx: RequestContext,
  operation: AuditAction,
  input: ControlSessionInput,
  work: (session: LockedSession) => Promise<void> | void,
): Promise<ControlPayload> {
  const reason = await maskForCaller(ctx, input.reason ?? null);
  return control(ctx, operation, input, async (session) => {
    const { revision } = session.row;
    if (input.expectedRevision !== revision) {
      throw new ApiError(
        "REVISION_CONFLICT",
        `The session has changed, and is now at revision ${revision}.`,
        {
          revision,
        },
      );
    }
    await work(session);
    return {
      admissionState: session.row.admissionState,
      revision: session.row.revision,
      // Last, where erasing looks for it.
      reason,
    };
  });
}

@Resolver()
export class ControlResolver {
  @Mutation(
    () => ControlPayload,
    "Stops a running turn, and cancels the session's calls that have not started.",
  )
  @Scoped("sessions:control")
  @SessionAccess("see", { id: "input.sessionId" })
  interruptSession(
    @Input(() => InterruptSessionInput) input: InterruptSessionInput,
    @Ctx() ctx: RequestContext,
  ): Promise<ControlPayload> {
    return control(ctx, "interrupt", input, async (session, receipt) => {
      const turn = await findTurn(session.tx, session.row.id, input.targetTurnId);
      if (turn.state === "queued") throw new ApiError("TURN_NOT_STARTED", "The turn is still queued.");
      receipt.target = { sessionId: session.row.id, turnId: turn.id };
      if (turn.state === "running") {
        receipt.status = "accepted";
        await interruptTurn(session, receipt.id);
        await cancelUnstarted(session, actorOf(ctx.caller), "the turn was interrupted");
      }
      return { turnId: String(turn.id), terminal: true, noOp: turn.state !== "running" };
    });
  }

  @Mutation(
    () => ControlPayload,
    "Pauses a session: it takes no messages, and no call starts. Requests can still be answered.",
  )
  @Scoped("sessions:control")
  @SessionAccess("see", { id: "input.sessionId" })
  pauseSession(
    @Input(() => ControlSessionInput) input: ControlSessionInput,
    @Ctx() ctx: RequestContext,
  ): Promise<ControlPayload> {
    return changeAdmission(ctx, "pause", input, (session) => {
      assertOpen(session.row);
      if (session.row.admissionState === "paused")
        throw new ApiError("SESSION_PAUSED", "The session is paused already.");
      session.update({ admissionState: "paused", revision: session.row.revision + 1 });
    });
  }

  @Mutation(() => ControlPayload, "Lets a paused session go on.")
  @Scoped("sessions:control")
  @SessionAccess("see", { id: "input.sessionId" })
  resumeSession(
    @Input(() => ControlSessionInput) input: ControlSessionInput,
    @Ctx() ctx: RequestContext,
  ): Promise<ControlPayload> {
    return changeAdmission(ctx, "resume", input, (session) => {
      assertOpen(session.row);
      if (session.row.admissionState === "active")
        throw new ApiError("REQUEST_STALE", "The session is not paused.");
      session.update({ admissionState: "active", revision: session.row.revision + 1 });
      session.tx.wake(topics.turns);
    });
  }

  @Mutation(() => ControlPayload, "Ends a session whose work is over. What has not started is cancelled.")
  @Scoped("sessions:control")
  @SessionAccess("see", { id: "input.sessionId" })
  closeSession(
    @Input(() => ControlSessionInput) input: ControlSessionInput,
    @Ctx() ctx: RequestContext,
  ): Promise<ControlPayload> {
    return changeAdmission(ctx, "close", input, async (session) => {
      if (session.row.admissionState !== "stopped") {
        assertOpen(session.row);
        return endSession(session, "closed", actorOf(ctx.caller));
      }
      session.update({ admissionState: "closed", revision: session.row.revision + 1 });
    });
  }

  @Mutation(
    () => ControlPayload,
    "Ends a session as `closeSession` does, and marks it as stopped. Nothing that it did is undone.",
  )
  @Scoped("sessions:control")
  @SessionAccess("see", { id: "input.sessionId" })
  terminateSession(
    @Input(() => ControlSessionInput) input: ControlSessionInput,
    @Ctx() ctx: RequestContext,
  ): Promise<ControlPayload> {
    return changeAdmission(ctx, "terminate", input, (session) => {
      assertOpen(session.row);
      return endSession(session, "stopped", actorOf(ctx.caller));
    });
  }
}
