import { mergeClaims } from "../../subgraphs/access-control/single-sign-on/openid";

const [email, other] = ["ada@example.com", "eve@example.com"];

test.each([
  [{ email }, { email, email_verified: true }, true],
  [{ email, xms_edov: true }, {}, true],
  [{}, { email, email_verified: true }, true],
  [{ email_verified: true, xms_edov: true }, { email }, false],
  [{ email }, { email: other, email_verified: true, xms_edov: true }, false],
])("an ID token of %j and UserInfo of %j verify the address: %s", (signed, userInfo, isVerified) => {
  const claims = mergeClaims(signed, userInfo);
  expect([claims.email, Boolean(claims.email_verified || claims.xms_edov)]).toEqual([email, isVerified]);
});
