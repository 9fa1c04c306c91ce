import { sql, type Store, uuidOrNull } from "../../../store";

/** An MCP session of a client of `/mcp`, which any replica can serve. */
export interface McpConnection {
  id: string;
  /** Names the key, the server and the agent that it is for. */
  owner: string;
  /** The attached session that its calls last went to. */
  sessionId: string;
  /** What was agreed with the server, as JSON. */
  handshake: string;
}

export class McpConnections {
  constructor(
    private readonly store: Store,
    private readonly owner: string,
  ) {}

  async add({ id, sessionId, handshake }: Omit<McpConnection, "owner">): Promise<void> {
    await this.store.run(sql`INSERT INTO mcp_connections (id, owner, session_id, handshake)
      VALUES (${id}, ${this.owner}, ${sessionId}, ${handshake})`);
  }

  /** Notes the use too, but seldom, so that most requests commit nothing here. */
  find(id: string): Promise<McpConnection | undefined> {
    const isIt = sql`id = ${uuidOrNull(id)} AND owner = ${this.owner}`;
    return this.store.first(sql`
      WITH used AS (UPDATE mcp_connections SET used_at = now() WHERE ${isIt} AND used_at < now() - interval '1 hour')
      SELECT id, owner, session_id, handshake FROM mcp_connections WHERE ${isIt}`);
  }

  async moveTo({ id }: McpConnection, sessionId: string): Promise<void> {
    await this.store.run(sql`UPDATE mcp_connections SET session_id = ${sessionId} WHERE id = ${id}`);
  }

  /** Gives the handshake that now holds: another request's, if that one renewed it first. */
  async renew({ id, handshake }: McpConnection, next: string): Promise<string> {
    const stored = await this.store.first<{ handshake: string }>(sql`
      UPDATE mcp_connections SET handshake = CASE WHEN handshake = ${handshake} THEN ${next} ELSE handshake END
      WHERE id = ${id} RETURNING handshake`);
    return stored?.handshake ?? next;
  }

  async remove({ id }: McpConnection): Promise<void> {
    await this.store.run(sql`DELETE FROM mcp_connections WHERE id = ${id}`);
  }
}
