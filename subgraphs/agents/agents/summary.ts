import {
  agentAllows,
  Ctx,
  Field,
  FieldResolver,
  ID,
  Int,
  ObjectType,
  OPTIONAL,
  type RequestContext,
  Resolver,
  Root,
  rowLoader,
} from "../../../schema";
import { sql } from "../../../store";
import { loadAdministrators } from "../../access-control";
import { type Card, serversOf } from "../cards/card";
import { loadBindings } from "../credentials/binding";
import { releaseLabel } from "../releases/release";
import { Agent } from "./agent";

@ObjectType("A version of an agent card, in brief.")
class VersionSummary {
  @Field(() => Int, "Which version it is.")
  versionNo!: number;

  @Field(() => [String], "The MCP servers that it lists.")
  mcpServers!: string[];

  @Field(() => [String], "The credentials that it names.")
  credentialRefs!: string[];
}

@ObjectType("An agent's settings in brief, for a row of a list.")
class AgentSummary {
  @Field(() => Agent, "The agent.")
  agent!: Agent;

  @Field(() => VersionSummary, "The card of its active release, or else its latest.")
  version!: VersionSummary;

  @Field(() => ID, "The profile of its active release.", OPTIONAL)
  runtimeProfileId!: string | null;

  @Field(() => String, "The label of its active release.", OPTIONAL)
  releaseLabel!: string | null;

  @Field(() => [String], "The credentials that are bound to it.")
  boundCredentialRefs!: string[];

  @Field(
    () => [String],
    "The names of the people, and then of the teams, that are assigned to administer it.",
  )
  administratorNames!: string[];
}

type SummaryRow = Pick<AgentSummary, "runtimeProfileId" | "releaseLabel"> & {
  id: string;
  versionNo: number;
  card: Card;
};

const loadSummaryRow = rowLoader<SummaryRow>(
  "id",
  (ids, { caller }) => sql`
    SELECT agents.id, version.version_no, version.card, releases.runtime_profile_id, ${releaseLabel} AS release_label
    FROM agents LEFT JOIN releases ON releases.id = agents.active_release_id,
      LATERAL (SELECT * FROM agent_versions WHERE agent_id = agents.id AND id = coalesce(releases.version_id, id)
        ORDER BY version_no DESC LIMIT 1) version
    WHERE agents.id = ANY(${ids}) AND ${agentAllows(caller, "read_settings")}`,
);

@Resolver(() => Agent)
export class AgentSummaryResolver {
  @FieldResolver(
    () => AgentSummary,
    "Its settings in brief. Null, with no error, where the caller may not read them.",
    OPTIONAL,
  )
  async summary(@Root() agent: Agent, @Ctx() ctx: RequestContext): Promise<AgentSummary | null> {
    const row = ctx.caller.scopes.includes("workspace:manage") && (await loadSummaryRow(ctx, agent.id));
    if (!row) return null;
    const [bindings, { users, teams }] = await Promise.all([
      loadBindings(ctx, agent.id),
      loadAdministrators(ctx, agent.id),
    ]);
    const { versionNo, card } = row;
    return {
      ...row,
      agent,
      version: {
        versionNo,
        mcpServers: serversOf(card) ?? [],
        credentialRefs: card.capabilities.credentialRefs,
      },
      boundCredentialRefs: bindings.map(({ credentialRef }) => credentialRef),
      administratorNames: [...users.map(({ displayName }) => displayName), ...teams.map(({ name }) => name)],
    };
  }
}
