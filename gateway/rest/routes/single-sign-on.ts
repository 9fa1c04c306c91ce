import type { Route } from "../shim/route";
import { LOGIN } from "./auth";

const SSO = `redirectUri
  provider { issuer clientId allowedDomains groupsClaim groupTeams { group teamId } required }`;
const DEVICE_LOGIN = "name userCode expiresAt";

export const singleSignOnRoutes: Route[] = [
  {
    method: "GET",
    path: "/v1/workspaces/{workspace_id}/sso",
    summary: "Read the settings of single sign-on",
    operation: `query ($workspaceId: ID!) { sso(workspaceId: $workspaceId) { ${SSO} } }`,
  },
  {
    method: "PATCH",
    path: "/v1/workspaces/{workspace_id}/sso",
    summary: "Set up or change single sign-on",
    operation: `mutation ($input: SetIdentityProviderInput!) { setSso(input: $input) { sso @flatten { ${SSO} } receiptId } }`,
  },
  {
    method: "DELETE",
    path: "/v1/workspaces/{workspace_id}/sso",
    summary: "Turn single sign-on off",
    operation: `mutation ($input: SettingsInput!) { removeSso(input: $input) { receiptId } }`,
  },
  {
    method: "DELETE",
    path: "/v1/members/{user_id}/identity",
    summary: "Forget a member's account at the identity provider",
    operation: `mutation ($input: MemberInput!) { unlinkIdentity(input: $input) { receiptId } }`,
  },
  {
    method: "GET",
    path: "/v1/auth/sso",
    summary: "Say whether the server offers single sign-on",
    operation: `{ ssoOffer { available needsWorkspace } }`,
  },
  {
    method: "POST",
    path: "/v1/auth/sso/begin",
    summary: "Begin a login by single sign-on",
    operation: `mutation ($input: BeginSsoInput!) { beginSso(input: $input) { authorizationUrl attempt } }`,
  },
  {
    method: "POST",
    path: "/v1/auth/sso/finish",
    summary: "Finish a login by single sign-on",
    operation: `mutation ($input: FinishSsoInput!) { finishSso(input: $input) { ${LOGIN} } }`,
  },
  {
    method: "POST",
    path: "/v1/auth/device/begin",
    summary: "Begin a program's login, which a person confirms in a browser",
    operation: `mutation ($input: BeginDeviceLoginInput!) { beginDeviceLogin(input: $input) { ${DEVICE_LOGIN} deviceCode link } }`,
  },
  {
    method: "GET",
    path: "/v1/auth/device/codes/{user_code}",
    summary: "Read the program's login that waits under a code",
    operation: `query ($userCode: String!) { deviceLogin(userCode: $userCode) { ${DEVICE_LOGIN} } }`,
  },
  {
    method: "POST",
    path: "/v1/auth/device/codes/{user_code}",
    summary: "Allow or refuse a program's login",
    operation: `mutation ($input: AnswerDeviceLoginInput!) { answerDeviceLogin(input: $input) { receiptId } }`,
  },
  {
    method: "POST",
    path: "/v1/auth/device/finish",
    summary: "Collect the key of a program's login, once it is allowed",
    operation: `mutation ($input: FinishDeviceLoginInput!) { finishDeviceLogin(input: $input) { key { secret email expiresAt oversight } } }`,
  },
];
