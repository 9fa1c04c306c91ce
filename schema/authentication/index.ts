export {
  authenticate,
  type Credential,
  credentialIsLive,
  findPerson,
  hasLiveGateToken,
  LOGIN_DAYS,
  loginExpiry,
  runnerIsLive,
  ssoLoginExpiry,
} from "./authenticate";
export { hashSecret, isSecret, newSecret } from "./secrets";
