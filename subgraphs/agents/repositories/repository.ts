import { Column, Entity, In, PrimaryColumn } from "typeorm";
import { Field, ID, ObjectType, OPTIONAL, type RequestContext, rowLoader } from "../../../schema";
import type { Queryable } from "../../../store";

@Entity("repositories")
@ObjectType("A git repository in which hosted sessions can work.")
export class Repository {
  @PrimaryColumn("uuid")
  workspaceId?: string;

  @PrimaryColumn("text")
  @Field(() => ID, "Its id, by which profiles and GitHub settings name it.")
  id!: string;

  @Field(() => String, "The last two parts of its address, such as `acme/shop`.")
  fullName!: string;

  @Column("text")
  @Field(() => String, "Its address. Null for the shipped `sample-app`, which the worker makes.", OPTIONAL)
  url!: string | null;

  @Column("text")
  @Field(() => String, "Its default branch, from which sessions start.")
  branch!: string;

  @Column("text", { nullable: true })
  @Field(() => String, "The name of the credential with which the worker fetches and pushes.", OPTIONAL)
  credentialRef!: string | null;
}

/** A repository that is registered under this id takes its place. */
export const SAMPLE_APP: Repository = {
  id: "sample-app",
  fullName: "agent/sample-app",
  url: null,
  branch: "main",
  credentialRef: null,
};

/** All of the workspace's, or those with these ids. */
async function findRegistered(db: Queryable, workspaceId: string, ids?: string[]): Promise<Repository[]> {
  const where = { workspaceId, ...(ids && { id: In(ids) }) };
  const registered = await db.repository(Repository).find({ where, order: { id: "ASC" } });
  return registered.map((repository) => ({ ...repository, fullName: fullNameOf(repository) }));
}

function fullNameOf({ id, url }: Repository): string {
  return url?.replace(/(\.git)?\/*$/, "").match(/[^/:]+\/[^/]+$/)?.[0] ?? id;
}

export async function findAllRepositories(db: Queryable, workspaceId: string): Promise<Repository[]> {
  const registered = await findRegistered(db, workspaceId);
  return registered.some(({ id }) => id === SAMPLE_APP.id) ? registered : [SAMPLE_APP, ...registered];
}

export async function findRepositories(
  db: Queryable,
  workspaceId: string,
  ids: string[],
): Promise<Repository[]> {
  if (ids.length === 0) return [];
  const known = [...(await findRegistered(db, workspaceId, ids)), SAMPLE_APP];
  return ids.flatMap((id) => known.find((repository) => repository.id === id) ?? []);
}

export async function firstUnknownRepository(
  db: Queryable,
  workspaceId: string,
  ids: string[],
): Promise<string | undefined> {
  const known = await findRepositories(db, workspaceId, ids);
  return ids.find((id) => !known.some((repository) => repository.id === id));
}

const loadRegistered = rowLoader<Repository>(
  "id",
  (ids, { db, caller }) => findRegistered(db, caller.workspaceId, ids),
  "text",
);

export async function loadRepository(ctx: RequestContext, id: string): Promise<Repository | null> {
  return (await loadRegistered(ctx, id)) ?? (id === SAMPLE_APP.id ? SAMPLE_APP : null);
}
