import { Box, Button, Group, NativeSelect, Pill, Select } from "@mantine/core";
import type { ReactNode } from "react";
import { useSearchParams } from "react-router";
import { visible } from "../../policy/visible";
import { graphql } from "../api/graphql";
import { useGraph } from "../api/hooks";
import { DayInput, DirectoryPicker, Safe } from "../ui";

const Names = graphql(`
  query AuditFilterNames($actorIds: [ID!]!) {
    administeredAgents {
      id
      name
    }
    directory(ids: $actorIds) {
      users {
        displayName
      }
    }
  }
`);

/** Groups of actions. One that ends in `*` is a prefix. */
const KINDS = Object.entries({
  Everything: "",
  Calls: "call_*",
  Verdicts: "call_verdict",
  Answers: "answer resolve_push",
  Halts: "halt_* resume_workspace resume_agent",
  Agents: `create_agent* update_agent activate_agent archive_agent set_agent_github set_agent_slack
    set_agent_managing_team add_agent_admin remove_agent_admin bind_credential unbind_credential`,
  "People and teams": `create_invite revoke_invite accept_invite set_member_role disable_member enable_member
    join_by_sso change_email set_display_name create_team rename_team delete_team add_team_member set_team_member_role remove_team_member`,
  "Logins and keys": `login login_failed logout change_password create_password_reset reset_password create_api_key revoke_api_key
    answer_device_login link_identity unlink_identity`,
  "Workspace settings": `set_permission_policy set_agent_access_settings create_profile retire_profile block_profile
    unblock_profile put_* delete_tool delete_mcp_server delete_repository create_webhook delete_webhook
    set_sso remove_sso set_oversight limit_credential remove_credential_limit set_slack_app remove_slack_app`,
}).map(([label, actions]) => ({ label, value: actions.replace(/\s+/g, ",") }));

type Filter = "action" | "actor" | "agent" | "session" | "call" | "from" | "to";

export interface AuditFilters {
  actions?: string[];
  actorId?: string;
  agentId?: string;
  sessionId?: string;
  callId?: string;
  since?: string;
  until?: string;
}

/** The start of a day in the reader's own time zone, or of one that many days after it. */
function startOf(day: string | undefined, daysLater = 0): string | undefined {
  const start = new Date(`${day}T00:00`);
  start.setDate(start.getDate() + daysLater);
  return Number.isNaN(start.getTime()) ? undefined : start.toISOString();
}

/** The filters are in the address, so that a view of the log can be passed on. */
export function useAuditFilters(): AuditFilters {
  const [search] = useSearchParams();
  const get = (filter: Filter): string | undefined => search.get(filter) || undefined;
  return {
    actions: get("action")?.split(","),
    actorId: get("actor"),
    agentId: get("agent"),
    sessionId: get("session"),
    callId: get("call"),
    since: startOf(get("from")),
    until: startOf(get("to"), 1),
  };
}

export function exportPath({ actions, ...filters }: AuditFilters, format: string): string {
  const query = Object.entries({ format, action: actions?.join(","), ...filters }).flatMap(([name, value]) =>
    value ? [[name.replace("Id", "_id"), value]] : [],
  );
  return `/v1/audit/export?${new URLSearchParams(query)}`;
}

export function FilterBar(): ReactNode {
  const [search, setSearch] = useSearchParams();
  const get = (filter: Filter): string => search.get(filter) ?? "";
  const { data } = useGraph(Names, { actorIds: search.getAll("actor") }, { keepPrevious: true });

  function set(filter: Filter, value: string | null): void {
    const next = new URLSearchParams(search);
    if (value) next.set(filter, value);
    else next.delete(filter);
    setSearch(next, { replace: true });
  }

  const action = get("action");
  const kinds = KINDS.some(({ value }) => value === action)
    ? KINDS
    : [...KINDS, { label: visible(action), value: action }];
  const pills: [Filter, string][] = [
    ["actor", `By ${data?.directory.users[0]?.displayName ?? "one party"}`],
    ["session", "One session"],
    ["call", "One call"],
  ];
  const day = (filter: Filter, label: string): ReactNode => (
    <DayInput label={label} value={get(filter)} onChange={(day) => set(filter, day)} />
  );
  return (
    <>
      <Group gap="xs" align="flex-end">
        <NativeSelect
          label="What"
          flex="1 1 140px"
          data={kinds}
          value={action}
          onChange={(event) => set("action", event.currentTarget.value)}
        />
        <Box flex="1 1 140px">
          <DirectoryPicker
            label="Who"
            placeholder="Anyone"
            kinds={["person"]}
            onPick={({ id }) => set("actor", id)}
          />
        </Box>
        <Select
          label="Agent"
          placeholder="Any"
          flex="1 1 140px"
          searchable
          allowDeselect
          data={data?.administeredAgents.map(({ id, name }) => ({ value: id, label: visible(name) }))}
          value={get("agent") || null}
          onChange={(id) => set("agent", id)}
        />
        {day("from", "From")}
        {day("to", "To")}
      </Group>
      {search.size > 0 && (
        <Group gap="xs" mt={-8}>
          {pills
            .filter(([filter]) => get(filter))
            .map(([filter, label]) => (
              <Pill key={filter} withRemoveButton onRemove={() => set(filter, null)}>
                <Safe>{label}</Safe>
              </Pill>
            ))}
          <Button variant="subtle" size="compact-sm" onClick={() => setSearch({})}>
            Clear filters
          </Button>
        </Group>
      )}
    </>
  );
}
