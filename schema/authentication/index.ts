export {
  authenticate,
  type Credential,
  credentialIsLive,
  findPerson,
  hasLiveGateToken,
  LOGIN_DAYS,
  loginExpiry,
  ssoLoginExpiry,
} from "./authenticate";
export { hashSecret, isSecret, newSecret } from "./secrets";
