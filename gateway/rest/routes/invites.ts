import type { Route } from "../shim/route";
import { WORKSPACE } from "./workspaces";

export const inviteRoutes: Route[] = [
  {
    method: "POST",
    path: "/v1/invites",
    summary: "Invite a person",
    status: 201,
    operation: `mutation ($input: CreateInviteInput!) {
      createInvite(input: $input) { invite @flatten { inviteId: id expiresAt } inviteToken: token link receiptId }
    }`,
  },
  {
    method: "GET",
    path: "/v1/invites",
    summary: "List invites",
    operation: `query ($status: InviteStatus) { items: invites(status: $status) { id email role status expiresAt } }`,
  },
  {
    method: "DELETE",
    path: "/v1/invites/{invite_id}",
    summary: "Revoke an invite",
    status: 204,
    operation: `mutation ($input: RevokeInviteInput!) { revokeInvite(input: $input) { receiptId } }`,
  },
  {
    method: "POST",
    path: "/v1/invites/accept",
    summary: "Accept an invite, and log in",
    operation: `mutation ($input: AcceptInviteInput!) {
      acceptInvite(input: $input) { userId workspace { ${WORKSPACE} } role }
    }`,
  },
];
