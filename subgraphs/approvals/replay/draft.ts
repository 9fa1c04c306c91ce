import type { Rules } from "../../../policy";
import { rulesWith } from "../../../policy/suggestions";
import { Check, DateTime, Field, ID, InputType, OPTIONAL, type RequestContext } from "../../../schema";
import { WritePolicy } from "../../access-control";
import {
  builtinsNamed,
  CardInput,
  cardOf,
  findAllProfiles,
  findRelease,
  HouseCommandsInput,
  PermissionMode,
  termsOf,
  toolNames,
} from "../../agents";
import type { RecordedCall } from "./recorded";
import { allowanceIds, allowancesOf } from "./suggestions";

@InputType("Changes to try on recorded calls. What is left out stays as it was for each call.")
class DraftInput {
  @Field(() => ID, "Only the calls of sessions on this profile.", OPTIONAL)
  profileId?: string | null;

  @Field(() => DateTime, "Only the calls from this time on.", OPTIONAL)
  since?: Date | null;

  @Field(() => PermissionMode, "As if the profile had this mode.", OPTIONAL)
  permissionMode?: PermissionMode | null;

  @Field(() => [String], "As if the profile left these built-in tools.", OPTIONAL)
  @Check(toolNames)
  tools?: string[] | null;

  @Field(
    () => HouseCommandsInput,
    "As if the profile had these house commands in place of its own.",
    OPTIONAL,
  )
  houseCommands?: HouseCommandsInput | null;

  @Field(() => HouseCommandsInput, "As if it had these as well.", OPTIONAL)
  moreHouseCommands?: HouseCommandsInput | null;

  @Field(() => [ID], "As if the team's rules had these allowances from the question report.", OPTIONAL)
  @Check(allowanceIds)
  allowances?: string[] | null;

  @Field(() => WritePolicy, "As if the permission policy said this.", OPTIONAL)
  writes?: WritePolicy | null;
}

@InputType("Changes to try on the workspace's recorded calls.")
export class WorkspaceReplayInput extends DraftInput {
  @Field(() => ID, "The caller's workspace.")
  workspaceId!: string;
}

@InputType("Changes to try on one agent's recorded calls.")
export class AgentReplayInput extends DraftInput {
  @Field(() => ID, "The agent.")
  agentId!: string;

  @Field(() => CardInput, "As if it had this card.", OPTIONAL)
  card?: CardInput | null;
}

export type Draft = DraftInput & Partial<Pick<AgentReplayInput, "agentId" | "card">>;
type Grant = Pick<Rules, "tools" | "toolPolicy">;

/** Gives a call's rules as they would have been under the draft. */
export async function redraft(
  ctx: RequestContext,
  draft: Draft,
): Promise<(call: RecordedCall) => Promise<Rules>> {
  const { store, caller } = ctx;
  const profiles = new Map(
    (await findAllProfiles(store, caller.workspaceId)).map((profile) => [profile.id, profile]),
  );
  const draftTools = draft.tools && builtinsNamed("tools", draft.tools);
  const draftCard = draft.card && cardOf(draft.card);
  const allowances = allowancesOf(draft.allowances ?? []);
  const grants = new Map<string, Grant>();

  async function grantFor({ profileId, releaseId, rules }: RecordedCall): Promise<Grant> {
    const key = `${profileId} ${releaseId}`;
    let grant = grants.get(key);
    if (!grant) {
      const card =
        draftCard ?? (releaseId ? (await findRelease(store, caller.workspaceId, releaseId))?.card : null);
      const profile = {
        tools: draftTools ?? profiles.get(profileId)?.tools ?? [],
        houseCommands: rules.house,
      };
      grants.set(key, (grant = termsOf(profile, card ?? null, null, rules.tools)));
    }
    const { reachableServers, repositoryTools } = rules.tools;
    return { tools: { ...grant.tools, reachableServers, repositoryTools }, toolPolicy: grant.toolPolicy };
  }

  return async (call) => {
    const { rules } = call;
    const house = (list: "allow" | "ask"): string[] => [
      ...(draft.houseCommands?.[list] ?? rules.house[list]),
      ...(draft.moreHouseCommands?.[list] ?? []),
    ];
    return {
      ...(allowances.length > 0 ? rulesWith(allowances, call.effects, rules) : rules),
      ...((draftCard ?? draftTools) && (await grantFor(call))),
      mode: draft.permissionMode ?? rules.mode,
      writes: draft.writes ?? rules.writes,
      house: { allow: house("allow"), ask: house("ask") },
    };
  };
}
