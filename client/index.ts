export { CountersignError } from "./http";
export { CallRefusedError, openSession } from "./session";
export type { CallOptions, Session, SessionOptions, WrapOptions } from "./session";
