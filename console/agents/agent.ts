import { graphql, type ResultOf } from "../api/graphql";
import { CardFields } from "./card/card";

const GitHubFields = graphql(`
  fragment GitHubFields on GitHubSettings {
    repositories
    startRepositoryId
    pushApproval
    pushAttached
    pushApprovals
  }
`);

export const AgentQuery = graphql(`
  query Agent($id: ID!) {
    agent(id: $id) {
      id
      name
      slug
      description
      status
      obstacle
      activeReleaseId
      activationRevision
      haltedAt
      haltReason
      createdAt
      responsibleTeam {
        id
        name
        myRole
      }
      viewerCan {
        readSettings
        changeSettings
        startSession
      }
    }
  }
`);

/** Apart from the agent, since someone outside it is refused these. */
export const SettingsQuery = graphql(
  `
    query AgentSettings($agentId: ID!) {
      agentSettings(agentId: $agentId) {
        latestVersion {
          id
          versionNo
          createdAt
          card {
            ...CardFields
          }
        }
        versions {
          id
          versionNo
          createdAt
        }
        releases {
          id
          label
          note
          versionId
          versionNo
          runtimeProfileId
          repositoryId
          createdAt
          activatedAt
          card {
            ...CardFields
          }
          github {
            ...GitHubFields
          }
          effectiveTools {
            tools
            mcp {
              server
            }
          }
        }
        administrators {
          users {
            userId
            displayName
            email
          }
          teams {
            teamId
            name
          }
        }
        credentialBindings {
          id
          credentialRef
          boundAt
          runningSessions
        }
        revokeNotice
        github {
          enabled
          settingsRevision
          pushAttached
          pushApprovals
          settings {
            ...GitHubFields
            actionsAllow
            features {
              workflows
              actions
              checks
              issues
              review
            }
          }
        }
      }
    }
  `,
  [CardFields, GitHubFields],
);

export type Agent = NonNullable<ResultOf<typeof AgentQuery>["agent"]>;
export type Settings = NonNullable<ResultOf<typeof SettingsQuery>["agentSettings"]>;
export type Release = Settings["releases"][number];
export type GitHubSettings = ResultOf<typeof GitHubFields>;

export interface TabProps {
  agent: Agent;
  settings: Settings;
  /** Whether the viewer may change the settings. */
  editable: boolean;
}

export function activeRelease({ agent, settings }: Omit<TabProps, "editable">): Release | undefined {
  return settings.releases.find(({ id }) => id === agent.activeReleaseId);
}
