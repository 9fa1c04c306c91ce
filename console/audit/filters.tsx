import { Button, Group, NativeSelect, Pill } from "@mantine/core";
import type { ReactNode } from "react";
import { useSearchParams } from "react-router";
import { visible } from "../../policy/visible";
import { AgentFilter, FILTER_WIDTH, PeriodFilter, PersonFilter, useFilter, usePeriod } from "../ui";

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
    set_data_policy set_sso remove_sso set_oversight limit_credential remove_credential_limit set_slack_app remove_slack_app`,
}).map(([label, actions]) => ({ label, value: actions.replace(/\s+/g, ",") }));

type Filter = "action" | "actor" | "agent" | "session" | "call";

export interface AuditFilters {
  actions?: string[];
  actorId?: string;
  agentId?: string;
  sessionId?: string;
  callId?: string;
  since?: string;
  until?: string;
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
    ...usePeriod(),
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
  const [chosen, setAction] = useFilter("action");
  const action = chosen ?? "";
  const kinds = KINDS.some(({ value }) => value === action)
    ? KINDS
    : [...KINDS, { label: visible(action), value: action }];
  const pills = { "One session": useFilter("session"), "One call": useFilter("call") };
  return (
    <>
      <Group gap="xs" align="flex-end">
        <NativeSelect
          label="What"
          flex={FILTER_WIDTH}
          data={kinds}
          value={action}
          onChange={(event) => setAction(event.currentTarget.value)}
        />
        <PersonFilter name="actor" label="Who" />
        <AgentFilter />
        <PeriodFilter />
      </Group>
      {search.size > 0 && (
        <Group gap="xs" mt={-8}>
          {Object.entries(pills).map(
            ([label, [value, set]]) =>
              value && (
                <Pill key={label} withRemoveButton onRemove={() => set(null)}>
                  {label}
                </Pill>
              ),
          )}
          <Button variant="subtle" size="compact-sm" onClick={() => setSearch({})}>
            Clear filters
          </Button>
        </Group>
      )}
    </>
  );
}
