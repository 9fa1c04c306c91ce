import {
  DateTime,
  enumType,
  Field,
  ID,
  InterfaceType,
  JSONObject,
  ObjectType,
  OPTIONAL,
  type ValueOf,
} from "../../../schema";
import { AdmissionState } from "../sessions/session";
import { TurnStatus } from "../turns/turn";
import { CallState, DenialCause } from "./call-state";

export const EventType = enumType("EventType", "The kinds of event in a session.", {
  system: "A note from the engine, such as the tools that it starts with.",
  assistant: "Text from the model.",
  tool_use: "The agent proposed a call.",
  tool_result: "A call has its outcome, which is what the model is told.",
  question: "A request opened.",
  call_state: "A call that asked has moved.",
  status: "The session's status or admission state changed.",
  result: "A turn ended.",
  error: "The engine failed.",
});
export type EventType = ValueOf<typeof EventType>;

function typeName({ type }: SessionEvent): string {
  return `${type.replace(/(?:^|_)(\w)/g, (_, letter: string) => letter.toUpperCase())}Event`;
}

@InterfaceType("Something that happened in a session.", typeName)
export class SessionEvent {
  @Field(() => String, "Pass it as `after` to go on from this event.") cursor!: string;
  @Field(() => EventType, "What kind it is.") type!: EventType;
  @Field(() => ID, "Its session.") sessionId!: string;
  @Field(() => ID, "Its turn, in a hosted session.", OPTIONAL) turnId!: number | null;
  @Field(() => ID, "The attempt at that turn.", OPTIONAL) attemptId!: string | null;
  @Field(() => DateTime, "When it happened.") occurredAt!: Date;
  @Field(() => JSONObject, "All that it says, as /v1 gives it.") data!: object;
}

export function eventCursor(number: number): string {
  return `ev_${number.toString(36)}`;
}

const AN_EVENT = { implements: SessionEvent };

@ObjectType("A note from the engine.", AN_EVENT)
class SystemEvent {
  @Field(() => String, "What it is about. `init` begins an attempt at a turn.") subtype!: string;
}

@ObjectType("Text from the model.", AN_EVENT)
class AssistantEvent {
  @Field(() => String, "The text.") text!: string;
  @Field(() => ID, "The call that started the subagent which said it.", OPTIONAL) parentToolUseId!:
    string | null;
}

@ObjectType("The agent proposed a call.", AN_EVENT)
class ToolUseEvent {
  @Field(() => ID, "The agent's id for the call.") toolUseId!: string;
  @Field(() => String, "The tool.") tool!: string;
  @Field(() => JSONObject, "Its exact parameters.") input!: object;
  @Field(() => Boolean, "For a command of a confined session: whether it runs inside the walls.", OPTIONAL)
  confined!: boolean | null;
  @Field(() => Boolean, "True when a watching session let it through in place of asking.", OPTIONAL)
  wouldAsk!: boolean | null;
  @Field(() => ID, "The call that started the subagent which proposed it.", OPTIONAL) parentToolUseId!:
    string | null;
}

@ObjectType("A call's outcome. One that was UNKNOWN gets a second if its runner reports late.", AN_EVENT)
class ToolResultEvent {
  @Field(() => ID, "The agent's id for the call.") toolUseId!: string;
  @Field(() => Boolean, "Whether it failed, was denied or is unknown.") isError!: boolean;
  @Field(() => String, "What the model is told.") content!: string;
  @Field(() => CallState, "The call's state.") state!: CallState;
  @Field(() => String, "The address of what it made or changed.", OPTIONAL) link!: string | null;
}

@ObjectType("A request opened.", AN_EVENT)
class QuestionEvent {
  @Field(() => ID, "The agent's id for the call.") toolUseId!: string;
  @Field(() => ID, "The request.") requestId!: string;
}

@ObjectType(
  "A call that asked has moved, or has gained one of the several approvals that it needs.",
  AN_EVENT,
)
class CallStateEvent {
  @Field(() => ID, "The agent's id for the call.") toolUseId!: string;
  @Field(() => ID, "The request.") requestId!: string;
  @Field(() => CallState, "The call's state.") state!: CallState;
  @Field(() => DenialCause, "Why it was denied.", OPTIONAL) cause!: DenialCause | null;
  @Field(() => String, "The address of what it made or changed.", OPTIONAL) link!: string | null;
}

@ObjectType("The session's status or admission state changed.", AN_EVENT)
class StatusEvent {
  @Field(() => String, "A session status in lower case, or `interrupting`.") phase!: string;
  @Field(() => AdmissionState, "Whether the session takes work.", OPTIONAL)
  admissionState!: AdmissionState | null;
}

@ObjectType("A turn ended.", AN_EVENT)
class ResultEvent {
  @Field(() => TurnStatus, "How.") outcome!: TurnStatus;
  @Field(() => Boolean, "Whether that was a failure.") isError!: boolean;
}

@ObjectType("The engine failed.", AN_EVENT)
class ErrorEvent {
  @Field(() => String, "The cause.") message!: string;
}

export const EVENT_TYPES = [
  SystemEvent,
  AssistantEvent,
  ToolUseEvent,
  ToolResultEvent,
  QuestionEvent,
  CallStateEvent,
  StatusEvent,
  ResultEvent,
  ErrorEvent,
];
