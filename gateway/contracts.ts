import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../schema/package";

/** The generated files in `schema/` that the server runs on and publishes. `npm run schema` writes them. */
export type Contract = "supergraph.graphql" | "schema.graphql" | "openapi.json" | "rules.schema.json";

export function contractPath(contract: Contract): string {
  return join(packageRoot, "schema", contract);
}

export function readContract(contract: Contract): string {
  return readFileSync(contractPath(contract), "utf8");
}
