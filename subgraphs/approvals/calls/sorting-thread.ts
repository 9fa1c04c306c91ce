import { parentPort } from "node:worker_threads";
import { stringify } from "safe-stable-stringify";

parentPort?.on("message", (json: string) => parentPort?.postMessage(stringify(JSON.parse(json))));
