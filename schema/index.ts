// What a subgraph needs from this folder.
export * from "./access";
export * from "./actor";
export * from "./answer-size";
export * from "./authentication";
export { assertFits, atMostBytes, between, Check, line, slug } from "./checks";
export { type LongPollState, RequestContext, type Services } from "./context";
export * from "./decorators";
export { enumType, type ValueOf } from "./enums";
export {
  ErrorCode,
  forbidden,
  ForbiddenReason,
  invalid,
  notFound,
  ApiError,
  toApiError,
  unauthorized,
} from "./errors";
export { listLoader, rowLoader } from "./loaders";
export { packageRoot } from "./package";
export {
  connectionOf,
  contains,
  countOf,
  DEFAULT_PAGE_SIZE,
  type List,
  MAX_PAGE_SIZE,
  type Page,
  PageArgs,
  pageLoader,
  paginate,
  pastCursor,
} from "./pagination";
export type { Settings } from "../settings";
export { Thread } from "./thread";
export type { GaugeQuery, SubgraphDefinition } from "./subgraph";
