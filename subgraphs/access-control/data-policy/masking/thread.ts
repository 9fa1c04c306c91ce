import { parentPort } from "node:worker_threads";
import type { Redact } from "../../../../schema";
import { maskJson } from "./mask-json";

parentPort?.on("message", ([json, redact]: [string, Redact]) =>
  parentPort?.postMessage(maskJson(json, redact)),
);
