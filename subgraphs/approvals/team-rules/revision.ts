import { LRUCache } from "lru-cache";
import { Column, Entity, PrimaryColumn } from "typeorm";
import type { Compiled, RuleSet } from "../../../policy/team-rules";
import { Actor, DateTime, Field, Int, ObjectType } from "../../../schema";
import { type Queryable, sql, type Sql } from "../../../store";
import { compileYielding } from "./compile";

@Entity("rule_revisions")
@ObjectType("A workspace's rules file, as it was saved once.")
export class RuleRevision {
  @PrimaryColumn("uuid") workspaceId!: string;

  @PrimaryColumn("integer")
  @Field(() => Int, "Its number, from 1.")
  revision!: number;

  @Column("text")
  @Field(() => String, "The file's text.")
  source!: string;

  @Column("jsonb")
  @Field(() => Actor, "Who saved it.")
  savedBy!: Actor;

  @Column("timestamptz")
  @Field(() => DateTime, "When it came into force.")
  createdAt!: Date;
}

/** 0 while a workspace has no rules. */
export function revisionInForce(workspaceId: Sql | string): Sql {
  return sql`coalesce((SELECT max(revision) FROM rule_revisions WHERE rule_revisions.workspace_id = ${workspaceId}), 0)`;
}

export async function findRevisionInForce(db: Queryable, workspaceId: string): Promise<number> {
  return (await db.one<RuleRevision>(sql`SELECT ${revisionInForce(workspaceId)} AS revision`)).revision;
}

export async function findRulesInForce(
  db: Queryable,
  workspaceId: string,
): Promise<Pick<RuleRevision, "revision" | "source">> {
  const newest = await db
    .repository(RuleRevision)
    .findOne({ where: { workspaceId }, order: { revision: "DESC" } });
  return newest ?? { revision: 0, source: "" };
}

/** A revision never changes, so each process compiles it once. */
const compiled = new LRUCache<string, Promise<Compiled>>({ max: 500, maxSize: 8 * 1024 * 1024 });

export async function loadRuleSet(
  db: Queryable,
  workspaceId: string,
  revision: number,
): Promise<RuleSet | null> {
  if (revision === 0) return null;
  const key = `${workspaceId} ${revision}`;
  if (!compiled.has(key)) {
    const { source } = await db.one<RuleRevision>(
      sql`SELECT source FROM rule_revisions WHERE workspace_id = ${workspaceId} AND revision = ${revision}`,
    );
    // Calls that arrived together have all waited for it.
    if (!compiled.has(key)) compiled.set(key, compileYielding(source), { size: source.length });
  }
  const ruleSet = (await compiled.get(key))?.ruleSet;
  if (!ruleSet)
    throw new Error(`Revision ${revision} of the rules of workspace ${workspaceId} cannot be read.`);
  return ruleSet;
}

/** Only for a revision that is committed. */
export function keepRuleSet(workspaceId: string, revision: number, source: string, ruleSet: RuleSet): void {
  compiled.set(`${workspaceId} ${revision}`, Promise.resolve({ ruleSet }), { size: source.length });
}
