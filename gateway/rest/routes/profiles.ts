import type { Route } from "../shim/route";

const PROFILE = "id model models tools deny permissionMode runtimeKind runtimeVersion repositoryMode repositoryIds";

export const profileRoutes: Route[] = [
  { method: "GET", path: "/v1/profiles", summary: "List profiles", operation: `{ items: profiles { ${PROFILE} } }` },
];
