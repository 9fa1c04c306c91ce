import { page, PAGE_ARGUMENTS, PAGE_VARIABLES, type Route } from "../shim/route";

const MEMBER = "userId: id email displayName role disabledAt createdAt";

export const memberRoutes: Route[] = [
  {
    method: "GET",
    path: "/v1/members",
    summary: "List members",
    operation: `query ($q: String, ${PAGE_VARIABLES}) { members(q: $q, ${PAGE_ARGUMENTS}) ${page(MEMBER)} }`,
  },
  {
    method: "PATCH",
    path: "/v1/members/{user_id}",
    summary: "Change a member's role",
    operation: `mutation ($input: SetMemberRoleInput!) {
      setMemberRole(input: $input) { member @flatten { ${MEMBER} } receiptId }
    }`,
  },
  {
    method: "POST",
    path: "/v1/members/{user_id}/disable",
    summary: "Disable a member",
    operation: `mutation ($input: MemberInput!) { disableMember(input: $input) { member { ${MEMBER} } receiptId } }`,
  },
  {
    method: "POST",
    path: "/v1/members/{user_id}/enable",
    summary: "Enable a member",
    operation: `mutation ($input: MemberInput!) { enableMember(input: $input) { member { ${MEMBER} } receiptId } }`,
  },
  {
    method: "POST",
    path: "/v1/members/{user_id}/password-reset",
    summary: "Let a member set a new password",
    status: 201,
    operation: `mutation ($input: MemberInput!) {
      createPasswordReset(input: $input) { resetToken link expiresAt receiptId }
    }`,
  },
  {
    method: "GET",
    path: "/v1/directory",
    summary: "Look up people and teams by name",
    operation: `query ($q: String) { directory(q: $q) { users { userId: id displayName email } teams { id name } } }`,
  },
];
