export { default as sql, empty, join, raw, type Sql } from "sql-template-tag";
export { classifyFailure, type Outage } from "./failures";
export { openStore, type StoreLocation } from "./open";
export { idIs, isUuid, json, type Queryable, uuidOrNull } from "./queries";
export type { Store } from "./store";
export { startSweeps, type Sweep } from "./sweeps";
export type { Transaction } from "./transaction";
export { vacuumEmbedded } from "./vacuum";
export { topics, type Watch } from "./wakeups";
