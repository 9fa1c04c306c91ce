export { Api } from "./api";
export { atEnd } from "./cleanup";
export { eventually } from "./eventually";
export { CLI, countersign, createDatabase, ROOT, WORKER_TOKEN } from "./launch";
export { onPostgres, sharedServer, startServer } from "./server";
export * from "./sessions";
export { bootstrap, newWorkspace, operatorOf, PASSWORD } from "./workspace";
export * from "./agents";
export * from "./people";
