import { SqlMigration } from "../sql-migration";

export class SingleSignOn1798000000013 extends SqlMigration {
  protected readonly script = `
    CREATE TABLE identity_providers (
      workspace_id uuid PRIMARY KEY REFERENCES workspaces,
      issuer text NOT NULL,
      client_id text NOT NULL,
      client_secret text NOT NULL,
      allowed_domains text[] NOT NULL,
      groups_claim text NOT NULL,
      group_teams jsonb NOT NULL,
      required boolean NOT NULL
    );

    CREATE TABLE identities (
      workspace_id uuid NOT NULL REFERENCES workspaces,
      issuer text NOT NULL,
      subject text NOT NULL,
      user_id uuid NOT NULL REFERENCES users,
      PRIMARY KEY (workspace_id, issuer, subject),
      UNIQUE (user_id, issuer)
    );

    ALTER TABLE users ALTER password_hash DROP NOT NULL;
    -- Null for a login by password.
    ALTER TABLE logins ADD issuer text;

    CREATE TABLE device_logins (
      device_code_hash bytea PRIMARY KEY,
      user_code text NOT NULL UNIQUE,
      name text NOT NULL,
      approved_by_login_id uuid REFERENCES logins ON DELETE CASCADE,
      expires_at timestamptz NOT NULL
    );
  `;
}
