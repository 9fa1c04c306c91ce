import { Column, Entity, In, PrimaryColumn } from "typeorm";
import { type ApiError, Field, forbidden, ObjectType } from "../../../schema";
import type { Queryable } from "../../../store";

@Entity("credential_limits")
@ObjectType("Keeps a credential for the agents that certain teams are responsible for.")
export class CredentialLimit {
  @PrimaryColumn("uuid")
  workspaceId!: string;

  @PrimaryColumn("text")
  @Field(() => String, "The credential's name.")
  credentialRef!: string;

  @Column("uuid", { array: true })
  teamIds!: string[];
}

/** Whose session would use a credential. One with no agent has no team. */
export interface CredentialUser {
  workspaceId: string;
  managingTeamId: string | null;
}

/** Those of the names that are kept for other teams. */
export async function withheldCredentials(
  db: Queryable,
  { workspaceId, managingTeamId }: CredentialUser,
  names: string[],
): Promise<string[]> {
  if (names.length === 0) return [];
  const limits = await db.repository(CredentialLimit).findBy({ workspaceId, credentialRef: In(names) });
  return limits
    .filter(({ teamIds }) => !teamIds.some((id) => id === managingTeamId))
    .map(({ credentialRef }) => credentialRef);
}

export function credentialLimited(what: string): ApiError {
  return forbidden(
    "credential_limited",
    `${what} is limited to the agents of other teams. An owner or admin can change that.`,
  );
}

/** For someone who may read the agent's settings, since it names the credential. */
export async function assertMayUseCredentials(
  db: Queryable,
  agent: CredentialUser,
  names: string[],
): Promise<void> {
  const [withheld] = await withheldCredentials(db, agent, names);
  if (withheld) throw credentialLimited(`The credential ${withheld}`);
}
