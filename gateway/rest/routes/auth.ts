import { z } from "zod";
import { invalid } from "../../../schema/errors";
import type { Variables } from "../../graph";
import type { Route, WireObject } from "../shim/route";
import { WORKSPACE } from "./workspaces";

export const LOGIN = "userId workspaceId role scopes expiresAt oversight";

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
    operation: `mutation ($input: LoginInput!) { login(input: $input) { ${LOGIN} } }`,
  },
  {
    method: "POST",
    path: "/v1/auth/logout",
    summary: "Log out",
    status: 204,
    operation: `mutation { logout { receiptId } }`,
  },
  {
    method: "POST",
    path: "/v1/auth/password",
    summary: "Change one's password, or set it with a reset token",
    status: 204,
    operation: `mutation ($password: String!, $proof: String!, $isReset: Boolean!) {
      resetPassword(input: { password: $password, resetToken: $proof }) @include(if: $isReset) { email }
      changePassword(input: { password: $password, currentPassword: $proof }) @skip(if: $isReset) { receiptId }
    }`,
    extra: {
      fields: { current_password: z.string().optional(), reset_token: z.string().optional() },
      derived: ["proof", "isReset"],
      adapt({ current_password, reset_token }: WireObject): Variables {
        if ((current_password === undefined) === (reset_token === undefined)) {
          throw invalid({ path: "", message: "Give either current_password or reset_token." });
        }
        return { proof: reset_token ?? current_password, isReset: reset_token !== undefined };
      },
    },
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
