import { z } from "zod";
import {
  Check,
  Ctx,
  Field,
  FieldResolver,
  ID,
  Input,
  InputType,
  invalid,
  Mutation,
  ObjectType,
  Query,
  type RequestContext,
  Resolver,
  Root,
  Scoped,
  WorkspaceRole,
} from "../../../schema";
import { sql } from "../../../store";
import { loadTeam, MutationInput, write, Written } from "../../access-control";
import { credentialRef, setOf } from "../checks";
import { ChangesRegistry } from "../registry";
import { CredentialLimit } from "./limit";

@InputType("A credential's name.")
class CredentialInput extends MutationInput {
  @Field(() => String, "The name. It need not be registered or bound yet.")
  @Check(credentialRef)
  credentialRef!: string;
}

@InputType("A credential, and the teams to keep it for.")
class LimitCredentialInput extends CredentialInput {
  @Field(() => [ID], "Up to 100 teams, which replace the earlier ones. With none, no agent may use it.")
  @Check(setOf(z.string().trim().toLowerCase(), 100))
  teamIds!: string[];
}

@ObjectType("A team whose agents may use a credential.")
class CredentialTeam {
  @Field(() => ID, "Its id.") id!: string;
  @Field(() => String, "Its name.") name!: string;
}

@ObjectType("A credential that has been limited.")
class CredentialLimitPayload extends Written {
  @Field(() => CredentialLimit, "The limit.")
  limit!: CredentialLimit;
}

const targetOf = (id: string): { kind: string; id: string } => ({ kind: "credential", id });

@Resolver(() => CredentialLimit)
export class CredentialLimitResolver {
  @Query(
    () => [CredentialLimit],
    "The credentials that are limited to teams, by name. Any other is open to every agent.",
  )
  @Scoped("workspace:manage")
  @WorkspaceRole("member")
  credentialLimits(@Ctx() { store, caller }: RequestContext): Promise<CredentialLimit[]> {
    return store
      .repository(CredentialLimit)
      .find({ where: { workspaceId: caller.workspaceId }, order: { credentialRef: "ASC" } });
  }

  @FieldResolver(() => [CredentialTeam], "The teams. A deleted one drops out, and the limit stays.")
  async teams(@Root() { teamIds }: CredentialLimit, @Ctx() ctx: RequestContext): Promise<CredentialTeam[]> {
    return (await Promise.all(teamIds.map((id) => loadTeam(ctx, id)))).filter((team) => team !== null);
  }

  @Mutation(
    () => CredentialLimitPayload,
    "Keeps a credential for the agents that these teams are responsible for. It holds for every new session, also " +
      "where the name is bound already.",
  )
  @ChangesRegistry()
  async limitCredential(
    @Input(() => LimitCredentialInput) input: LimitCredentialInput,
    @Ctx() ctx: RequestContext,
  ): Promise<CredentialLimitPayload> {
    const { credentialRef, teamIds } = input;
    const limit = { workspaceId: ctx.caller.workspaceId, credentialRef, teamIds };
    const change = {
      operation: "limit_credential",
      target: targetOf(credentialRef),
      input,
      detail: { credentialRef, teamIds },
    } as const;
    const { receiptId } = await write(ctx, change, async (tx, receipt) => {
      const locked = ctx.within(tx);
      const unknown = (await Promise.all(teamIds.map((id) => loadTeam(locked, id)))).indexOf(null);
      if (unknown >= 0)
        throw invalid({ path: `teamIds.${unknown}`, message: "is not a team of this workspace" });
      receipt.unchanged = !(await tx.first(sql`
        INSERT INTO credential_limits AS stored VALUES (${limit.workspaceId}, ${credentialRef}, ${teamIds})
        ON CONFLICT (workspace_id, credential_ref) DO UPDATE SET team_ids = excluded.team_ids
        WHERE stored.team_ids <> excluded.team_ids RETURNING true`));
      return {};
    });
    return { receiptId, limit };
  }

  @Mutation(() => Written, "Opens a credential to every agent again.")
  @ChangesRegistry()
  removeCredentialLimit(
    @Input(() => CredentialInput) input: CredentialInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Written> {
    const { credentialRef } = input;
    const change = {
      operation: "remove_credential_limit",
      target: targetOf(credentialRef),
      input,
      detail: { credentialRef },
    } as const;
    return write(ctx, change, async (tx, receipt) => {
      const { affected } = await tx
        .repository(CredentialLimit)
        .delete({ workspaceId: ctx.caller.workspaceId, credentialRef });
      receipt.unchanged = !affected;
      return {};
    });
  }
}
