import { graphql, type ResultOf } from "../api/graphql";

export const SessionQuery = graphql(`
  query Session($id: ID!) {
    session(id: $id) {
      id
      title
      kind
      status
      admissionState
      revision
      isolation
      overseen
      currentTurnId
      createdAt
      lastEventCursor
      checkpointRevision
      answerable
      viewerCanMessage
      viewerCanShare
      viewerCanErase
      erasedAt
      agent {
        id
        haltedAt
        haltReason
      }
      agentSummary {
        name
        releaseLabel
      }
      createdBy {
        displayName
      }
      repository {
        fullName
      }
      runtime {
        kind
        profileId
        model
        permissionMode
        tools
      }
      usage {
        costUsd
        costKind
        tokenCount
      }
      share {
        scope
        revision
        audienceLimited
        people {
          id
          displayName
        }
        teams {
          id
          name
        }
      }
      rememberedCalls {
        id
        requestId
        summary
        rememberedBy {
          displayName
        }
      }
    }
  }
`);

export type Session = NonNullable<ResultOf<typeof SessionQuery>["session"]>;

export function hasEnded({ admissionState }: Session): boolean {
  return admissionState === "CLOSED" || admissionState === "STOPPED";
}
