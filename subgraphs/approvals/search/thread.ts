import { parentPort } from "node:worker_threads";
import { postingsOf } from "./terms";

parentPort?.on("message", (job: Parameters<typeof postingsOf>) =>
  parentPort?.postMessage(postingsOf(...job)),
);
