import type { Route } from "../shim/route";
import { WORKSPACE } from "./workspaces";

export const authRoutes: Route[] = [
  {
    method: "GET",
    path: "/v1",
    summary: "Check a credential",
    operation: `{ me { status: __typename @literal(value: "ok") ownerId } }`,
  },
  {
    method: "POST",
    path: "/v1/auth/bootstrap",
    summary: "Make a workspace and its owner",
    status: 201,
    operation: `mutation ($input: BootstrapInput!) { bootstrap(input: $input) { userId workspace { ${WORKSPACE} } role } }`,
  },
  {
    method: "POST",
    path: "/v1/auth/login",
    summary: "Log in",
    operation: `mutation ($input: LoginInput!) { login(input: $input) { userId workspaceId role scopes expiresAt } }`,
  },
  {
    method: "POST",
    path: "/v1/auth/logout",
    summary: "Log out",
    status: 204,
    operation: `mutation { logout { receiptId } }`,
  },
  {
    method: "GET",
    path: "/v1/auth/me",
    summary: "Say who is asking",
    operation: `{
      me {
        ... @nest(as: "principal") { kind id ownerId workspaceId role @omitNull scopes }
        user { id email displayName locale: __typename @literal(value: "en") }
        workspace { ${WORKSPACE} }
        scopes
        permissions
      }
    }`,
  },
];
