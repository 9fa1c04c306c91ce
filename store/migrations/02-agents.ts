import { SqlMigration } from "../sql-migration";

export class Agents1798000000002 extends SqlMigration {
  protected readonly script = `
    -- A row never changes. The shipped profiles have none.
    CREATE TABLE profiles (
      workspace_id uuid NOT NULL REFERENCES workspaces,
      id text NOT NULL,
      source text NOT NULL,
      name text NOT NULL,
      version integer NOT NULL,
      previous_id text,
      base_profile_id text,
      connection_id text NOT NULL,
      runtime_kind text NOT NULL,
      runtime_version text NOT NULL,
      model text NOT NULL,
      models text[] NOT NULL,
      tools text[] NOT NULL,
      explicit_deny text[] NOT NULL,
      permission_mode text NOT NULL,
      house_commands jsonb NOT NULL,
      repository_mode text NOT NULL,
      repository_ids text[] NOT NULL,
      PRIMARY KEY (workspace_id, id)
    );

    CREATE TABLE profile_states (
      workspace_id uuid NOT NULL REFERENCES workspaces,
      profile_id text NOT NULL,
      retired boolean NOT NULL DEFAULT false,
      blocked boolean NOT NULL DEFAULT false,
      PRIMARY KEY (workspace_id, profile_id)
    );

    CREATE TABLE agents (
      id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
      workspace_id uuid NOT NULL REFERENCES workspaces,
      slug text NOT NULL,
      name text NOT NULL,
      description text,
      managing_team_id uuid REFERENCES teams ON DELETE SET NULL,
      status text NOT NULL DEFAULT 'active',
      active_release_id text,
      activation_revision integer NOT NULL DEFAULT -1,
      halted_at timestamptz,
      halt_reason text,
      github_enabled boolean NOT NULL DEFAULT true,
      github_settings jsonb,
      github_revision integer,
      slack_mention_only boolean NOT NULL DEFAULT true,
      created_by uuid NOT NULL REFERENCES users,
      created_at timestamptz NOT NULL DEFAULT now(),
      updated_at timestamptz NOT NULL DEFAULT now(),
      CHECK (managing_team_id IS NOT NULL OR status = 'archived')
    );
    CREATE UNIQUE INDEX agents_slug ON agents (workspace_id, slug) WHERE status <> 'archived';
    CREATE INDEX ON agents (workspace_id, created_at, id);
    CREATE INDEX ON agents (managing_team_id);

    CREATE TABLE agent_versions (
      id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
      workspace_id uuid NOT NULL REFERENCES workspaces,
      agent_id uuid NOT NULL REFERENCES agents,
      version_no integer NOT NULL,
      card jsonb NOT NULL,
      content_sha256 text NOT NULL,
      created_by uuid NOT NULL REFERENCES users,
      created_at timestamptz NOT NULL DEFAULT now(),
      UNIQUE (agent_id, version_no)
    );

    CREATE TABLE releases (
      id text PRIMARY KEY,
      workspace_id uuid NOT NULL REFERENCES workspaces,
      agent_id uuid NOT NULL REFERENCES agents,
      release_no integer NOT NULL,
      version_id uuid NOT NULL REFERENCES agent_versions,
      runtime_profile_id text NOT NULL,
      profile_digest text NOT NULL,
      repository_id text,
      github jsonb,
      tools text[] NOT NULL,
      note text,
      created_by uuid NOT NULL REFERENCES users,
      created_at timestamptz NOT NULL DEFAULT now(),
      approved_by uuid REFERENCES users,
      approved_at timestamptz,
      activated_at timestamptz,
      deactivated_at timestamptz,
      UNIQUE (agent_id, release_no)
    );

    CREATE TABLE credential_bindings (
      id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
      workspace_id uuid NOT NULL REFERENCES workspaces,
      agent_id uuid NOT NULL REFERENCES agents,
      credential_ref text NOT NULL,
      bound_by uuid NOT NULL REFERENCES users,
      bound_at timestamptz NOT NULL DEFAULT now(),
      revoked_at timestamptz
    );
    CREATE UNIQUE INDEX ON credential_bindings (agent_id, credential_ref) WHERE revoked_at IS NULL;

    CREATE TABLE declared_tools (
      workspace_id uuid NOT NULL REFERENCES workspaces,
      name text NOT NULL,
      operation text NOT NULL,
      summary_template text,
      link_path text,
      approvals integer NOT NULL DEFAULT 1,
      PRIMARY KEY (workspace_id, name)
    );

    CREATE TABLE mcp_servers (
      workspace_id uuid NOT NULL REFERENCES workspaces,
      name text NOT NULL,
      url text NOT NULL,
      credential_ref text,
      PRIMARY KEY (workspace_id, name)
    );

    -- No key to mcp_servers: a proxy reports servers that nobody has registered.
    CREATE TABLE seen_tools (
      workspace_id uuid NOT NULL REFERENCES workspaces,
      server text NOT NULL,
      name text NOT NULL,
      description text,
      suggested_operation text NOT NULL,
      PRIMARY KEY (workspace_id, server, name)
    );

    CREATE TABLE repositories (
      workspace_id uuid NOT NULL REFERENCES workspaces,
      id text NOT NULL,
      url text NOT NULL,
      branch text NOT NULL,
      credential_ref text,
      PRIMARY KEY (workspace_id, id)
    );
  `;
}
