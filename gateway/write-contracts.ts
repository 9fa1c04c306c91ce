// `npm run schema`. With --check it changes nothing, and fails if a committed file is stale.
import { writeFileSync } from "node:fs";
import { composeContracts } from "./compose";
import { type Contract, contractPath, readContract } from "./contracts";

for (const [contract, text] of Object.entries(composeContracts()) as [Contract, string][]) {
  if (!process.argv.includes("--check")) {
    writeFileSync(contractPath(contract), text);
  } else if (readContract(contract) !== text) {
    process.stderr.write(`schema/${contract} is stale. Run: npm run schema\n`);
    process.exitCode = 1;
  }
}
