import { SqlMigration } from "../sql-migration";

export class Agents1798000000002 extends SqlMigration {
  protected readonly script = `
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
      created_by uuid NOT NULL REFERENCES users,
      created_at timestamptz NOT NULL DEFAULT now(),
      updated_at timestamptz NOT NULL DEFAULT now(),
      CHECK (managing_team_id IS NOT NULL OR status = 'archived')
    );
    CREATE UNIQUE INDEX agents_slug ON agents (workspace_id, slug) WHERE status <> 'archived';
    CREATE INDEX ON agents (workspace_id, created_at, id);

    CREATE TABLE releases (
      id text PRIMARY KEY,
      workspace_id uuid NOT NULL REFERENCES workspaces,
      agent_id uuid NOT NULL REFERENCES agents
    );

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
