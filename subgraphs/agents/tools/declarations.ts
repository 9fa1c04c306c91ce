import { sql, type Sql } from "../../../store";
import type { DeclaredTool } from "./declared-tool";

export type Declaration = Omit<DeclaredTool, "workspaceId">;

/**
 * A JSON list of the declarations whose names differ from `tool` only in punctuation. The policy's
 * `declarationFor` picks from them. The expression is that of the index `declared_tools_by_letters`.
 */
export function declarationsLike(workspaceId: Sql, tool: Sql): Sql {
  return sql`(
    SELECT coalesce(json_agg(json_build_object('name', name, 'operation', operation, 'approvals', approvals,
      'summaryTemplate', summary_template, 'linkPath', link_path) ORDER BY name), '[]')
    FROM declared_tools WHERE workspace_id = ${workspaceId}
      AND regexp_replace(name, '[^A-Za-z0-9]', '', 'g') = regexp_replace(${tool}, '[^A-Za-z0-9]', '', 'g'))`;
}
