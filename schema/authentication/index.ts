export {
  authenticate,
  type Credential,
  credentialIsLive,
  findPerson,
  hasLiveGateToken,
  LOGIN_DAYS,
  loginExpiry,
} from "./authenticate";
export { hashSecret, isSecret, newSecret } from "./secrets";
