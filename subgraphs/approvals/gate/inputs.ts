import { z } from "zod";
import { between, Check, Field, ID, InputType, Int, JSONObject, OPTIONAL } from "../../../schema";
import { AnswerDecision } from "../answers/answer";
import { answerReason } from "../answers/answer-request";

const MAX_DEPTH = 64;
const MAX_LISTED_TOOLS = 1000;

const name = z.string().regex(/^[^\p{C}]{1,255}$/u, "must be 1 to 255 printable characters");

// An address drops such a segment, however it is encoded, so the call could never be reported.
const callId = name.refine((id) => id !== "." && id !== "..", 'must not be "." or ".."');

function fitsDepth(value: unknown, depth: number): boolean {
  return (
    typeof value !== "object" ||
    value === null ||
    (depth > 0 && Object.values(value).every((inner) => fitsDepth(inner, depth - 1)))
  );
}

const shallowJson = z.custom(
  (value) => fitsDepth(value, MAX_DEPTH),
  `must be nested at most ${MAX_DEPTH} deep`,
);

@InputType("One attempt at one of the session's calls.")
class AttemptInput {
  @Field(() => ID, "The agent's id for the call. The same id always finds the same record.")
  @Check(callId)
  callId!: string;

  @Field(() => String, "A random value, made in memory by the process that asks and used by no other.")
  @Check(name)
  attempt!: string;
}

@InputType("A call that an agent wants to run.")
export class ProposeCallInput extends AttemptInput {
  @Field(() => String, "The tool.")
  @Check(name)
  tool!: string;

  @Field(() => JSONObject, "Its exact parameters.")
  @Check(shallowJson)
  input!: Record<string, unknown>;

  @Field(
    () => JSONObject,
    "What `inspect` found, where the files are. Without it, all that depends on files asks.",
    OPTIONAL,
  )
  @Check(shallowJson)
  effects?: object | null;

  @Field(
    () => String,
    "What the person asked the agent for. Approvers see it, addresses are traced to it, and the classifier of AUTO mode reads it.",
    OPTIONAL,
  )
  userRequest?: string | null;

  @Field(() => ID, "The call that started the subagent which proposes this one.", OPTIONAL)
  @Check(name)
  parentCallId?: string | null;

  @Field(
    () => Int,
    "How long a started call may go unreported before it is UNKNOWN: 900 by default. A repeat renews it.",
    OPTIONAL,
  )
  @Check(between(1, 24 * 60 * 60))
  runSeconds?: number | null;

  @Field(
    () => Boolean,
    "False only asks: a call that may run stays APPROVED, until a repeat without this starts it.",
    OPTIONAL,
  )
  start?: boolean | null;

  @Field(
    () => Boolean,
    "Whether the client will confine the call, where the profile asks for that.",
    OPTIONAL,
  )
  confines?: boolean | null;

  @Field(
    () => Boolean,
    "Whether the agent has permission prompts of its own, to which a call can be left.",
    OPTIONAL,
  )
  hasOwnPrompts?: boolean | null;

  @Field(
    () => Boolean,
    "Whether the client can put a request to the person at the agent's terminal.",
    OPTIONAL,
  )
  asksInTerminal?: boolean | null;
}

@InputType("What came of a call that this attempt started.")
export class ReportCallInput extends AttemptInput {
  @Field(() => Boolean, "Whether the tool failed.")
  isError!: boolean;

  @Field(() => String, "The tool's output. The first 262,144 characters are kept.")
  content!: string;

  @Field(
    () => String,
    "The address of what it made or changed. One that is not http(s) is dropped.",
    OPTIONAL,
  )
  link?: string | null;

  @Field(() => Boolean, "Whether it ran on a Yes in the terminal that has not been reported yet.", OPTIONAL)
  approvedInTerminal?: boolean | null;
}

@InputType("What the person answered at the agent's own prompt.")
export class TerminalAnswerInput {
  @Field(() => ID, "The agent's id for the call.")
  @Check(callId)
  callId!: string;

  @Field(() => AnswerDecision, "Yes or No.")
  decision!: AnswerDecision;

  @Field(() => String, "Their comment, in 8 KiB at most.", OPTIONAL)
  @Check(answerReason)
  reason?: string | null;
}

@InputType("A tool, as its MCP server lists it.")
class ListedToolInput {
  @Field(() => String, "Its name on that server.")
  name!: string;

  @Field(() => String, "What the server says that it does.", OPTIONAL)
  description?: string | null;

  @Field(() => JSONObject, "The server's hints. They suggest a declaration, and are never trusted.", OPTIONAL)
  annotations?: Record<string, unknown> | null;
}

@InputType("What an MCP server lists.")
export class OfferToolsInput {
  @Field(() => String, "The server's name.")
  @Check(name)
  server!: string;

  @Field(() => [ListedToolInput], `Its tools: ${MAX_LISTED_TOOLS} at most.`)
  @Check(z.array(z.looseObject({ name })).max(MAX_LISTED_TOOLS))
  tools!: ListedToolInput[];
}
