import { Column, Entity, PrimaryColumn } from "typeorm";
import {
  Channel,
  DateTime,
  enumType,
  Field,
  ID,
  Int,
  Key,
  ObjectType,
  OPTIONAL,
  ApiError,
  rowLoader,
  Scoped,
  SessionAccess,
  type ValueOf,
} from "../../../schema";
import { columnsOf, sql } from "../../../store";
import type { PermissionMode, RuntimeKind, SessionTerms } from "../../agents";

export const SessionKind = enumType("SessionKind", "Where a session's agent runs.", {
  hosted: "On a worker of this server. It has turns.",
  attached: "On the user's side. It has no turns and takes no messages.",
});
export type SessionKind = ValueOf<typeof SessionKind>;

export const SessionStatus = enumType("SessionStatus", "What a session is doing.", {
  queued: "A turn waits for a worker.",
  running: "A turn is running.",
  needs_input: "A request is open.",
  idle: "No turn is under way.",
  failed: "Its last turn failed. It still takes messages.",
  stopped: "It has ended.",
});
export type SessionStatus = ValueOf<typeof SessionStatus>;

export const AdmissionState = enumType("AdmissionState", "Whether a session takes work.", {
  active: "It does.",
  paused: "It takes no messages, and its calls wait to start.",
  closed: "It was closed, or its agent left.",
  stopped: "It was terminated.",
});
export type AdmissionState = ValueOf<typeof AdmissionState>;

export const Isolation = enumType(
  "Isolation",
  "How a hosted session's tools are kept from the worker's machine.",
  {
    sandbox: "They run in a sandbox, with no network and no credentials.",
    direct: "They are not isolated. Only the owner who started the session can send it messages.",
    none: "There is no sandbox, so only file tools inside the workspace run.",
  },
);
export type Isolation = ValueOf<typeof Isolation>;

export const SESSION_DESCRIPTION =
  "One run of an agent, with the tools and mode that it was given at its start.";

@Entity("sessions")
@ObjectType(SESSION_DESCRIPTION)
@Key()
@Scoped("sessions:read")
@SessionAccess("see")
export class Session {
  @PrimaryColumn("uuid")
  @Field(() => ID, "Its id.")
  id!: string;

  @Column("text")
  @Field(() => SessionKind, "Where its agent runs.")
  kind!: SessionKind;

  @Column("text")
  @Field(() => String, "Its title.")
  title!: string;

  @Column("text")
  @Field(() => Channel, "How it was started.")
  channel!: Channel;

  @Column("text")
  @Field(() => String, "The model that plays a hosted agent.")
  model!: string;

  @Column("text", { nullable: true })
  @Field(() => ID, "The repository that it works in.", OPTIONAL)
  repositoryId!: string | null;

  @Column("text", { nullable: true })
  @Field(() => Isolation, "How its tools run. Null until a worker has taken it up.", OPTIONAL)
  isolation!: Isolation | null;

  @Column({ type: "text", insert: false, update: false })
  @Field(() => SessionStatus, "What it is doing.")
  status!: SessionStatus;

  @Column("text")
  @Field(() => AdmissionState, "Whether it takes work.")
  admissionState!: AdmissionState;

  @Column("integer")
  @Field(() => Int, "Rises with each pause, resumption and end. Controls take it as `expectedRevision`.")
  revision!: number;

  @Column("integer")
  @Field(() => Int, "How many of its requests are open.", { name: "pendingRequestCount" })
  openRequests!: number;

  @Column("integer", { nullable: true })
  @Field(() => ID, "The turn that is running.", OPTIONAL)
  currentTurnId!: number | null;

  @Column("integer", { nullable: true })
  @Field(() => Int, "Rises each time that a call leaves its workspace on another commit.", OPTIONAL)
  checkpointRevision!: number | null;

  @Column("timestamptz", { nullable: true })
  @Field(() => DateTime, "When its latest event happened.", OPTIONAL)
  lastEventAt!: Date | null;

  @Column("timestamptz")
  @Field(() => DateTime, "When it was started.")
  createdAt!: Date;

  @Column("timestamptz")
  @Field(() => DateTime, "When it last changed.")
  updatedAt!: Date;

  @Column("boolean")
  @Field(
    () => Boolean,
    "Whether it started under oversight: owners and admins see it, and only they can erase it.",
  )
  overseen!: boolean;

  @Column("timestamptz", { nullable: true })
  @Field(() => DateTime, "When it was erased, if it was.", OPTIONAL)
  erasedAt!: Date | null;

  /** None of its text is older than this. Null once it has ended and has none left. */
  @Column("timestamptz", { nullable: true }) textsSince!: Date | null;
  @Column("uuid") workspaceId!: string;
  @Column("text", { nullable: true }) externalId!: string | null;
  @Column("uuid", { nullable: true }) createdByUserId!: string | null;
  @Column("uuid", { nullable: true }) createdByKeyId!: string | null;
  @Column("uuid", { nullable: true }) agentId!: string | null;
  @Column("text", { nullable: true }) releaseId!: string | null;
  @Column("integer", { nullable: true }) releaseVersionNo!: number | null;
  @Column("text", { nullable: true }) releaseLabel!: string | null;
  @Column("text") profileId!: string;
  @Column("text", { nullable: true }) baseProfileId!: string | null;
  @Column("text") runtimeKind!: RuntimeKind;
  @Column("text") runtimeVersion!: string;
  @Column("text") permissionMode!: PermissionMode;
  @Column("jsonb") terms!: SessionTerms;
  /** Can only shorten the workspace's. */
  @Column("integer", { nullable: true }) requestTtlSeconds!: number | null;
  /** Its status while no request is open. */
  @Column("text") activity!: Exclude<SessionStatus, "needs_input">;
  @Column("text") shareScope!: string;
  @Column("integer") shareRevision!: number;
  /** Its workspace's HEAD after the latest finished call. */
  @Column("text", { nullable: true }) checkpoint!: string | null;
  @Column("integer") lastEventNumber!: number;
  /** Each tool that has started in it, in the order that they first did. */
  @Column("text", { array: true }) startedTools!: string[];
}

const NEVER_LISTED = ["terms", "startedTools", "textsSince"] as const;

/** What the API's resolvers are given for a session. */
export type SessionOutline = Omit<Session, (typeof NEVER_LISTED)[number]> & { builtinTools: string[] };

/** Selects a `SessionOutline` from `sessions`. */
export const outline = sql`${columnsOf(Session, NEVER_LISTED)}, terms->'tools'->'builtin' AS builtin_tools`;

/** It checks no access. */
export const loadSession = rowLoader<SessionOutline>(
  "id",
  (ids) => sql`SELECT ${outline} FROM sessions WHERE id = ANY(${ids})`,
);

export function hasEnded({ admissionState }: Pick<Session, "admissionState">): boolean {
  return admissionState === "closed" || admissionState === "stopped";
}

export function assertOpen({ admissionState }: Pick<Session, "admissionState">): void {
  if (admissionState === "closed")
    throw new ApiError("SESSION_CLOSED", "The session was closed. Start another.");
  if (admissionState === "stopped")
    throw new ApiError("SESSION_STOPPED", "The session was terminated. Start another.");
}
