import { type RequestContext, rowLoader } from "../../../schema";
import { type Queryable, sql, type Sql } from "../../../store";

export interface Repository {
  id: string;
  fullName: string;
  /** Null for `sample-app`, which the worker makes. */
  url: string | null;
  branch: string;
  credentialRef: string | null;
}

export const SAMPLE_APP: Repository = { id: "sample-app", fullName: "agent/sample-app", url: null, branch: "main", credentialRef: null };

function selectRegistered(workspaceId: string, ids: string[]): Sql {
  return sql`SELECT *, coalesce(substring(url FROM '([^/:]+/[^/]+?)(?:\\.git)?/?$'), id) AS full_name
    FROM repositories WHERE workspace_id = ${workspaceId} AND id = ANY(${ids})`;
}

export async function findRepositories(db: Queryable, workspaceId: string, ids: string[]): Promise<Repository[]> {
  const known = [...(await db.rows<Repository>(selectRegistered(workspaceId, ids))), SAMPLE_APP];
  return ids.flatMap((id) => known.find((repository) => repository.id === id) ?? []);
}

const loadRegistered = rowLoader<Repository>("id", (ids, { caller }) => selectRegistered(caller.workspaceId, ids), "text");

export async function loadRepository(ctx: RequestContext, id: string): Promise<Repository | null> {
  return (await loadRegistered(ctx, id)) ?? (id === SAMPLE_APP.id ? SAMPLE_APP : null);
}
