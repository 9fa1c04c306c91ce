import { type Queryable, sql } from "../../../store";

export interface McpServer {
  name: string;
  url: string;
  credentialRef: string | null;
}

/** The registered servers that need no credential, or one of those given. */
export function findMcpServers(db: Queryable, workspaceId: string, credentialRefs: string[]): Promise<McpServer[]> {
  return db.rows(sql`SELECT * FROM mcp_servers
    WHERE workspace_id = ${workspaceId} AND (credential_ref IS NULL OR credential_ref = ANY(${credentialRefs})) ORDER BY name`);
}
