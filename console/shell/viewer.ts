import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { createContext, use } from "react";
import { VIEWER_KEY } from "../api/cache";
import type { ApiError } from "../api/errors";
import { graphql, type ResultOf } from "../api/graphql";
import { rereading } from "../api/hooks";
import { request } from "../api/request";

const ViewerQuery = graphql(`
  query Viewer {
    me {
      permissions
      user {
        id
        displayName
        email
        role
        hasPassword
      }
      workspace {
        id
        name
        slug
        writes
        oversight
        haltedAt
        haltReason
      }
    }
  }
`);

type Me = ResultOf<typeof ViewerQuery>["me"];

/** The actions in `Me.permissions`. They decide what a page offers; the server decides what happens. */
export type Action =
  | "agent.create"
  | "api_key.create"
  | "audit.read"
  | "installation.manage"
  | "member.manage"
  | "profile.manage"
  | "session.create"
  | "team.manage"
  | "workspace.manage";

export interface Viewer {
  user: NonNullable<Me["user"]>;
  workspace: Me["workspace"];
  can: (action: Action) => boolean;
}

const RECHECK_MS = 20_000;

let firstUserId: string | undefined;

async function readMe(): Promise<Me | null> {
  try {
    const { me } = await request(ViewerQuery, {});
    firstUserId ??= me.user?.id;
    if (me.user?.id === firstUserId) return me;
    // Someone else has logged in from another tab, and must see nothing that this page has read.
    location.reload();
    return null;
  } catch (error) {
    if ((error as ApiError).code === "UNAUTHORIZED") return null;
    throw error;
  }
}

function viewerOf(me: Me | null): Viewer | null {
  if (!me?.user) return null;
  return { user: me.user, workspace: me.workspace, can: (action) => me.permissions.includes(action) };
}

/** Its data is null when nobody is logged in. */
export function useLogin(): UseQueryResult<Viewer | null> {
  return useQuery({
    queryKey: VIEWER_KEY,
    queryFn: readMe,
    select: viewerOf,
    refetchInterval: rereading(RECHECK_MS),
  });
}

export const ViewerContext = createContext<Viewer | null>(null);

/** Who is logged in, for any screen inside the shell. */
export function useViewer(): Viewer {
  return use(ViewerContext)!;
}
