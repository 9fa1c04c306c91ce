import { Column, Entity, PrimaryColumn } from "typeorm";
import { ApiError, Field, forbidden, ID, ObjectType, type Settings } from "../../../schema";
import type { Queryable } from "../../../store";

@ObjectType("A group at the identity provider, whose people are members of a team.")
export class GroupTeam {
  @Field(() => String, "The group, as the provider's claim names it.")
  group!: string;

  @Field(() => ID, "The team.")
  teamId!: string;

  @Field(() => String, "The team's name.")
  teamName!: string;
}

@Entity("identity_providers")
@ObjectType("The OpenID Connect provider with which a workspace's people log in.")
export class IdentityProvider {
  @PrimaryColumn("uuid")
  workspaceId!: string;

  @Column("text")
  @Field(() => String, "Its issuer address.")
  issuer!: string;

  @Column("text")
  @Field(() => String, "Countersign's client id there.")
  clientId!: string;

  @Column("text")
  clientSecret!: string;

  @Column("text", { array: true })
  @Field(() => [String], "Someone with a verified address in one of these joins at their first login.")
  allowedDomains!: string[];

  @Column("text")
  @Field(() => String, "The claim that lists a person's groups.")
  groupsClaim!: string;

  @Column("jsonb")
  groupTeams!: Omit<GroupTeam, "teamName">[];

  @Column("boolean")
  @Field(() => Boolean, "Whether passwords are refused.")
  required!: boolean;
}

export function findProvider(db: Queryable, workspaceId: string): Promise<IdentityProvider | null> {
  return db.repository(IdentityProvider).findOneBy({ workspaceId });
}

/** One for each workspace, so that a code from one provider can never be handed to another. */
export function redirectUri({ baseUrl }: Settings, workspaceSlug: string): string {
  return `${baseUrl}/sso/${workspaceSlug}`;
}

export async function assertPasswordsAllowed(db: Queryable, workspaceId: string): Promise<void> {
  if ((await findProvider(db, workspaceId))?.required)
    throw forbidden("sso_required", "This workspace logs in only with single sign-on.");
}

export function loginRefused(reasonCode: string, message: string): ApiError {
  return new ApiError("UNAUTHORIZED", message, { reason_code: reasonCode });
}
