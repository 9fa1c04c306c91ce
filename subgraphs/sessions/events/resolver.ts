import {
  Args,
  ArgsType,
  Field,
  ID,
  OPTIONAL,
  Resolver,
  Root,
  Scoped,
  SessionAccess,
  Subscription,
} from "../../../schema";
import { EventType, SessionEvent } from "./event";
import { openEventStream, type StreamArgs } from "./stream";

@ArgsType()
class SessionEventsArgs implements StreamArgs {
  @Field(() => ID, "The session.")
  sessionId!: string;

  @Field(() => String, "The cursor of the last event that the client has. Without it, all come.", OPTIONAL)
  after?: string | null;

  @Field(() => [EventType], "Only events of these kinds.", OPTIONAL)
  types?: EventType[] | null;
}

@Resolver()
export class EventResolver {
  @Subscription(
    () => SessionEvent,
    "A session's stored events, then its live ones, in order and with no gap.",
    openEventStream,
  )
  @Scoped("sessions:read")
  @SessionAccess("see", { id: "sessionId" })
  sessionEvents(
    @Root() event: SessionEvent,
    @Args(() => SessionEventsArgs) _args: SessionEventsArgs,
  ): SessionEvent {
    return event;
  }
}
