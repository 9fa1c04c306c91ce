/**
 * Everything that the audit log records. A change's receipt has the same word as its `operation`. Stored
 * entries and people's filters depend on these words, so one can be added but never renamed.
 */
export type AuditAction =
  // Logins and keys
  | "login"
  | "login_failed"
  | "logout"
  | "change_password"
  | "create_password_reset"
  | "reset_password"
  | `${"create" | "revoke"}_api_key`
  | "answer_device_login"
  // Single sign-on
  | `${"set" | "remove"}_sso`
  | "join_by_sso"
  | `${"link" | "unlink"}_identity`
  | "change_email"
  // People and teams
  | `${"create" | "revoke" | "accept"}_invite`
  | `${"disable" | "enable"}_member`
  | "set_member_role"
  | "set_display_name"
  | `${"create" | "rename" | "delete"}_team`
  | `${"add" | "remove"}_team_member`
  | "set_team_member_role"
  // The workspace's settings
  | "create_workspace"
  | "set_permission_policy"
  | "save_rules"
  | "set_data_policy"
  | "set_oversight"
  | "set_agent_access_settings"
  | `${"create" | "retire" | "block" | "unblock"}_profile`
  | `${"put" | "delete"}_${"tool" | "mcp_server" | "repository"}`
  | "put_tools"
  | `${"halt" | "resume"}_${"workspace" | "agent"}`
  // Agents
  | `${"create" | "update" | "activate" | "archive"}_agent`
  | "create_agent_release"
  | `set_agent_${"github" | "slack" | "managing_team"}`
  | `${"add" | "remove"}_agent_admin`
  | `${"bind" | "unbind"}_credential`
  | "limit_credential"
  | "remove_credential_limit"
  // Sessions
  | `${"create" | "attach" | "share" | "rename" | "erase"}_session`
  | "append_message"
  | "interrupt"
  | "pause"
  | "resume"
  | "close"
  | "terminate"
  | "session_ended"
  // Calls and answers
  | "call_verdict"
  | "call_escalated"
  | `call_${"pending" | "approved" | "denied" | "started" | "executed" | "failed" | "unknown"}`
  | "call_ran_despite_denial"
  | "answer"
  | "forget_call"
  | `${"request" | "resolve"}_push`
  // Notices and Slack
  | `${"set" | "remove"}_slack_app`
  | `${"create" | "delete" | "test"}_webhook`
  | `${"subscribe" | "unsubscribe" | "test"}_web_push`;
