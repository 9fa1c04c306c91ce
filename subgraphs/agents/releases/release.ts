import { Column, Entity, PrimaryColumn } from "typeorm";
import { DateTime, Field, ID, Int, listLoader, ObjectType, OPTIONAL, rowLoader } from "../../../schema";
import { type Queryable, sql } from "../../../store";
import { Card, CardServer } from "../cards/card";
import { GitHubSettings } from "../github/settings";

@ObjectType("The tools that a release's sessions have.")
class EffectiveTools {
  @Field(() => [String], "The card's tools, or else the profile's, less those that the card forbids.")
  tools!: string[];

  @Field(
    () => [CardServer],
    "The only MCP servers that they have. Null if the card does not narrow them.",
    OPTIONAL,
  )
  mcp!: CardServer[] | null;
}

@Entity("releases")
@ObjectType(
  "An agent card, a profile version and GitHub settings, frozen together. Sessions are made from it.",
)
export class Release {
  @PrimaryColumn("text")
  @Field(() => ID, "`sha256:` and the digest of what it freezes.")
  id!: string;

  @Column("uuid")
  workspaceId!: string;

  @Column("uuid")
  @Field(() => ID, "Its agent.")
  agentId!: string;

  @Column("integer")
  releaseNo!: number;

  @Column("text", { array: true })
  tools!: string[];

  @Field(() => String, "A short name: `r1` for the agent's first release, and so on.")
  label!: string;

  @Column("text", { nullable: true })
  @Field(() => String, "What its maker said of it.", OPTIONAL)
  note!: string | null;

  @Column("uuid")
  @Field(() => ID, "The version of the card.")
  versionId!: string;

  @Field(() => Int, "That version's number.")
  versionNo!: number;

  @Field(() => Card, "The card.")
  card!: Card;

  @Field(() => String, "The card's SHA-256, in hex.")
  cardSha256!: string;

  @Column("text")
  @Field(() => ID, "The profile version.")
  runtimeProfileId!: string;

  @Column("text")
  @Field(() => String, "`sha256:` and the digest of what that version sets.")
  profileDigest!: string;

  @Column("text", { nullable: true })
  @Field(() => ID, "Where its hosted sessions work, unless its GitHub settings say otherwise.", OPTIONAL)
  repositoryId!: string | null;

  @Column("jsonb", { nullable: true })
  @Field(() => GitHubSettings, "The agent's GitHub settings at the time, if it had any.", OPTIONAL)
  github!: GitHubSettings | null;

  @Field(() => EffectiveTools, "The tools that its sessions have.")
  effectiveTools!: EffectiveTools;

  @Column("uuid")
  @Field(() => ID, "Who made it.")
  createdBy!: string;

  @Column("timestamptz")
  @Field(() => DateTime, "When it was made.")
  createdAt!: Date;

  @Column("uuid", { nullable: true })
  @Field(() => ID, "Who first activated it. No session can be made from it before that.", OPTIONAL)
  approvedBy!: string | null;

  @Column("timestamptz", { nullable: true })
  @Field(() => DateTime, "When it was first activated.", OPTIONAL)
  approvedAt!: Date | null;

  @Column("timestamptz", { nullable: true })
  @Field(() => DateTime, "When it was last activated.", OPTIONAL)
  activatedAt!: Date | null;

  @Column("timestamptz", { nullable: true })
  @Field(() => DateTime, "When another release took its place. Null while it is active.", OPTIONAL)
  deactivatedAt!: Date | null;
}

export const releaseLabel = sql`'r' || releases.release_no`;

const selectReleases = sql`
  SELECT releases.*, ${releaseLabel} AS label, version.version_no, version.card, version.content_sha256 AS card_sha256,
    jsonb_build_object('tools', releases.tools, 'mcp', version.card #> '{capabilities,mcp}') AS effective_tools
  FROM releases JOIN agent_versions version ON version.id = releases.version_id`;

export const loadReleases = listLoader<Release>(
  "agentId",
  (ids) => sql`${selectReleases} WHERE releases.agent_id = ANY(${ids}) ORDER BY releases.release_no`,
);

export const loadRelease = rowLoader<Release>(
  "id",
  (ids) => sql`${selectReleases} WHERE releases.id = ANY(${ids})`,
  "text",
);

export function findRelease(db: Queryable, workspaceId: string, id: string): Promise<Release | undefined> {
  return db.first(
    sql`${selectReleases} WHERE releases.id = ${id} AND releases.workspace_id = ${workspaceId}`,
  );
}
