import { sql, type Sql } from "../../store";
import type { RequestContext } from "../context";
import { enumType, type ValueOf } from "../enums";
import { forbidden, type ForbiddenReason, notFound, type ApiError } from "../errors";
import { type Load, rowLoader } from "../loaders";
import { confirmable } from "./confirm";
import {
  answerRefusal,
  eraseRefusal,
  isWorkspaceAdmin,
  messageRefusal,
  seesSession,
  shareRefusal,
  type Subject,
} from "./predicates";

export const SessionAccessLevel = enumType("SessionAccessLevel", "What someone may do with a session.", {
  see: "Its creator, those whom its share names and, if it is overseen, owners and admins. To anyone else it is NOT_FOUND.",
  message: "Those who see it, if they may also start a session of its agent.",
  answer:
    "Those who see it and created it, administer its agent, or are workspace owners or admins. An agent key " +
    "answers for its agent's sessions, but not one that it started or a turn that it sent.",
  share: "Its creator or, if that is an agent key, the agent's administrators.",
  erase: "Its creator, unless it is overseen, and workspace owners and admins, who need not see it.",
});
export type SessionAccessLevel = ValueOf<typeof SessionAccessLevel>;

interface Sight {
  id: string;
  refusal: ForbiddenReason | null;
}

function sightLoader(
  refusal: (subject: Subject) => Sql,
  reaches: (subject: Subject) => Sql = seesSession,
): Load<Sight | null> {
  return rowLoader<Sight>(
    "id",
    (ids, { caller }) =>
      sql`SELECT id, ${refusal(caller)} AS refusal FROM sessions WHERE id = ANY(${ids}) AND ${reaches(caller)}`,
  );
}

function seesOrAdministers(subject: Subject): Sql {
  return sql`(${seesSession(subject)} OR (sessions.workspace_id = ${subject.workspaceId} AND ${isWorkspaceAdmin(subject)}))`;
}

const LEVELS = {
  see: { load: sightLoader(() => sql`NULL`), message: "" },
  message: {
    load: sightLoader(messageRefusal),
    message: "You may see this session, but not send it messages.",
  },
  answer: {
    load: sightLoader(answerRefusal),
    message:
      "Only the session's creator, its agent's administrators, and workspace owners and admins may answer.",
  },
  share: {
    load: sightLoader(shareRefusal),
    message: "Only the session's creator may rename it, or change who sees it.",
  },
  erase: {
    load: sightLoader(eraseRefusal, seesOrAdministers),
    message:
      "Only workspace owners and admins, and the creator of a session that is not overseen, may erase it.",
  },
};

const SELF_APPROVAL = "An agent key cannot answer for a session that it started or a turn that it sent.";

/** Null when the caller has that level of access to the session. */
export async function sessionRefusal(
  ctx: RequestContext,
  level: SessionAccessLevel,
  sessionId: string,
  named: string = "session",
): Promise<ApiError | null> {
  const sight = await LEVELS[level].load(ctx, sessionId);
  if (!sight) return notFound(named);
  return (
    sight.refusal &&
    forbidden(sight.refusal, sight.refusal === "role" ? LEVELS[level].message : SELF_APPROVAL)
  );
}

/** For rows that this request has just selected by `seesSession`, so that no other subgraph here asks again. */
export function noteSessionsSeen(ctx: RequestContext, sessions: { id: string }[]): void {
  for (const { id } of sessions) LEVELS.see.load.prime(ctx, id, { id, refusal: null });
}

export const checkSessionAccess = confirmable(
  async (ctx: RequestContext, level: SessionAccessLevel, sessionId: string, named: string = "session") => {
    const refusal = await sessionRefusal(ctx, level, sessionId, named);
    if (refusal) throw refusal;
  },
);

/** The key that starts an attached session lies beside the agent, which could use it to answer for itself. */
export function checkAttachingKey({ caller }: RequestContext): void {
  const beyond = caller.scopes.filter((scope) => scope !== "sessions:read" && scope !== "sessions:write");
  if (caller.keyId && beyond.length > 0) {
    const fix = "Use a key with only sessions:read and sessions:write, such as `countersign login` makes.";
    throw forbidden(
      "key_too_strong",
      `The agent could read this key, which has ${beyond.join(" and ")}. ${fix}`,
    );
  }
}
