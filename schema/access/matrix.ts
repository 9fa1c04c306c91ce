import { enumType, type ValueOf } from "../enums";

export const AgentAccessLevel = enumType("AgentAccessLevel", "A column of the visibility matrix.", {
  information: "See the agent's name, slug, description, responsible team, status and active release.",
  read_settings: "Read its card, releases, administrators, credential bindings and other settings.",
  change_settings: "Change any of those.",
  start_session: "Start a session of it, or send one a message.",
});
export type AgentAccessLevel = ValueOf<typeof AgentAccessLevel>;

type Cell = "yes" | 403 | 404;

/** The visibility matrix: what each standing toward an agent allows, or the status that refuses it. */
// prettier-ignore
export const MATRIX = {
  workspace_admin:  { information: "yes", read_settings: "yes", change_settings: "yes", start_session: "yes" },
  administrator:    { information: "yes", read_settings: "yes", change_settings: "yes", start_session: "yes" },
  team_member:      { information: "yes", read_settings: "yes", change_settings: 403,   start_session: "yes" },
  outsider_use:     { information: "yes", read_settings: 403,   change_settings: 403,   start_session: "yes" },
  outsider_view:    { information: "yes", read_settings: 403,   change_settings: 403,   start_session: 403   },
  outsider_none:    { information: 404,   read_settings: 404,   change_settings: 403,   start_session: 403   },
  its_own_key:      { information: "yes", read_settings: 403,   change_settings: 403,   start_session: "yes" },
  other_agents_key: { information: 404,   read_settings: 404,   change_settings: 403,   start_session: 403   },
} as const satisfies Record<string, Record<AgentAccessLevel, Cell>>;

export type Standing = keyof typeof MATRIX;

export function standingsAllowed(level: AgentAccessLevel): Standing[] {
  return (Object.keys(MATRIX) as Standing[]).filter((standing) => MATRIX[standing][level] === "yes");
}
