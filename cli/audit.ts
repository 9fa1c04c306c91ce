import { Command, InvalidArgumentError } from "commander";
import { type OperatorGraphql, withOperator } from "./operator";
import { dataOption, type ServerOptions } from "./server-options";

interface VerifyOptions extends ServerOptions {
  head?: string[];
  workspace?: string;
}

interface Workspace {
  id: string;
  slug: string;
}

interface ChainCheck {
  length: number;
  hash: string;
  keptFound: string[];
  broken: { entry: number; fault: string } | null;
  more: boolean;
}

const CHECK_CHAIN = `query ($workspaceId: ID!, $kept: [String!]!, $length: Float, $hash: String) {
  check: checkAuditChain(workspaceId: $workspaceId, kept: $kept, length: $length, hash: $hash) {
    length hash keptFound broken { entry fault } more
  }
}`;

export function auditCommand(): Command {
  const verify = new Command("verify")
    .description("Check each workspace's audit chain, and print its head hash to keep elsewhere.")
    .option(
      "--head <hash>",
      "a head printed earlier, which a chain must still hold; may be repeated",
      addHead,
    )
    .option("--workspace <slug>", "check only this workspace")
    .addOption(dataOption())
    .action((options: VerifyOptions) => withOperator(options, (graphql) => verifyChains(graphql, options)));
  return new Command("audit").description("Work with the audit log.").addCommand(verify);
}

function addHead(text: string, earlier: string[] = []): string[] {
  const hash = text.trim().toLowerCase();
  if (!/^[0-9a-f]{64}$/.test(hash)) throw new InvalidArgumentError("A head hash is 64 hexadecimal digits.");
  return [...earlier, hash];
}

async function chooseWorkspaces(graphql: OperatorGraphql, slug: string | undefined): Promise<Workspace[]> {
  const { all } = await graphql<{ all: Workspace[] }>("{ all: allWorkspaces { id slug } }");
  if (all.length === 0) throw new Error("This database has no workspace, and so no audit log.");
  const chosen = all.filter(
    (workspace) => slug === undefined || workspace.slug === slug.trim().toLowerCase(),
  );
  if (chosen.length === 0) throw new Error(`No workspace has the short name ${slug}.`);
  return chosen;
}

/** Takes each kept head that the chain holds out of `missing`. */
async function checkChain(
  graphql: OperatorGraphql,
  workspaceId: string,
  missing: Set<string>,
): Promise<ChainCheck> {
  let check: ChainCheck | undefined;
  do {
    const variables: object = { workspaceId, kept: [...missing], length: check?.length, hash: check?.hash };
    ({ check } = await graphql<{ check: ChainCheck }>(CHECK_CHAIN, variables));
    for (const hash of check.keptFound) missing.delete(hash);
  } while (check.more);
  return check;
}

function verdict({ length, hash, broken }: ChainCheck): string {
  if (broken) return `entry ${broken.entry} was ${broken.fault.toLowerCase()}`;
  return `${length} ${length === 1 ? "entry holds" : "entries hold"}, head ${hash}`;
}

async function verifyChains(graphql: OperatorGraphql, options: VerifyOptions): Promise<void> {
  const missing = new Set(options.head);
  const broken: string[] = [];
  for (const { id, slug } of await chooseWorkspaces(graphql, options.workspace)) {
    const check = await checkChain(graphql, id, missing);
    console.log(`${slug}: ${verdict(check)}`);
    if (check.broken) broken.push(slug);
  }
  if (broken.length > 0) throw new Error(`The audit log is broken in ${broken.join(", ")}.`);
  if (missing.size > 0) {
    throw new Error(
      `No chain that was checked holds the kept head ${[...missing].join(", ")}. ` +
        "If it was printed for one of them, entries have since been rewritten, or cut from the end.",
    );
  }
  if (options.head) console.log("Every kept head is still in its chain.");
}
