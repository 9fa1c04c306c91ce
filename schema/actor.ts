import type { Caller } from "./access/viewer";
import { Field, ID, ObjectType, OPTIONAL, Shareable } from "./decorators";
import { enumType, type ValueOf } from "./enums";

export const PrincipalKind = enumType("PrincipalKind", "What kind of party acted.", {
  user: "A person, by their login.",
  api_key: "A personal or agent key.",
  runner: "A running agent, by its session's gate. The id is the session's.",
  policy: "A rule or a deadline, with no person involved. The id is the workspace's.",
  operator: "Whoever runs the server, by a command beside it. The id is the workspace's.",
});

@ObjectType("The party that a credential stands for.")
@Shareable()
class Principal {
  @Field(() => PrincipalKind, "What kind of party it is.")
  kind!: ValueOf<typeof PrincipalKind>;

  @Field(() => ID, "The id of the person or key.")
  id!: string;
}

@ObjectType("Who did something.")
@Shareable()
export class Actor {
  @Field(() => Principal, "The party that acted.")
  principal!: Principal;

  @Field(() => ID, "The person behind it, for a login or a personal key.", OPTIONAL)
  actorUserId!: string | null;

  @Field(() => ID, "The agent behind it, for an agent key.", OPTIONAL)
  agentId!: string | null;

  @Field(() => String, "The name of the person or agent key at the time.", OPTIONAL)
  displayName!: string | null;
}

export function actorOf(caller: Caller): Actor {
  const { userId, keyId, agentId, displayName } = caller;
  const principal: Principal = keyId
    ? { kind: "api_key", id: keyId }
    : { kind: "user", id: caller.principalId };
  return { principal, actorUserId: userId, agentId, displayName };
}

export function automaticActor(kind: "runner" | "policy" | "operator", id: string): Actor {
  return { principal: { kind, id }, actorUserId: null, agentId: null, displayName: null };
}

export const Channel = enumType("Channel", "The way that a person or program reached the server.", {
  web: "With the login cookie.",
  api: "With a key.",
  slack: "By a button in Slack. Only an answer comes this way.",
  terminal: "At the agent's own prompt, as its client reported. Only an answer comes this way.",
});
export type Channel = ValueOf<typeof Channel>;

export function channelOf(caller: Caller): Channel {
  return caller.kind === "login" ? "web" : "api";
}
