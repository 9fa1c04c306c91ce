export { CountersignError } from "./http";
export { CallRefusedError, openSession } from "./session";
export type { CallOptions, CallStatus, Session, SessionOptions, WrapOptions } from "./session";
