import { Command, InvalidArgumentError, Option } from "commander";
import type { Target } from "../client/attach";
import { DEFAULT_WAIT_SECONDS, type UpstreamAddress } from "../client/mcp/upstream";
import { withTargetOptions } from "./target-options";

interface McpOptions extends Target {
  name: string;
  url?: string;
  bearerEnv?: string;
  waitSeconds: number;
}

export function mcpCommand(): Command {
  const waitSeconds = new Option(
    "--wait-seconds <seconds>",
    "how long to hold a call before telling the model to call again",
  );
  return withTargetOptions(new Command("mcp"))
    .description("Put an MCP server behind the gate, for any MCP client.")
    .usage("[options] --name <server> (-- <command...> | --url <url>)")
    .requiredOption("--name <server>", "the server's name, as in mcp__NAME__TOOL", parseName)
    .option("--url <url>", "the address of a Streamable HTTP server, in place of a command")
    .option("--bearer-env <name>", "the environment variable that holds the token for --url")
    .addOption(
      waitSeconds.env("COUNTERSIGN_MCP_WAIT_SECONDS").default(DEFAULT_WAIT_SECONDS).argParser(parseSeconds),
    )
    .argument("[command...]", "the command that starts the server")
    .passThroughOptions()
    .action(async (words: string[], options: McpOptions) => {
      const address = upstreamAddress(words, options);
      const { checkTarget } = await import("../client/attach");
      const { findCredentials } = await import("../client/credentials");
      const { McpProxy } = await import("../client/mcp/proxy");
      checkTarget(options);
      const { name, agent, profile, waitSeconds } = options;
      await new McpProxy({ ...findCredentials(), name, agent, profile, waitSeconds }, address).serve();
    });
}

function upstreamAddress([command, ...args]: string[], { url, bearerEnv }: McpOptions): UpstreamAddress {
  if (command && !url && !bearerEnv) return { command, args };
  if (command || !url)
    throw new Error("Give either a command after --, or --url (with --bearer-env if needed).");
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) throw new Error("--url must be an http(s) address.");
  const bearer = bearerEnv && process.env[bearerEnv]?.trim();
  if (bearerEnv && !bearer) throw new Error("The environment variable that --bearer-env names is not set.");
  return { url: new URL(url), bearer };
}

function parseName(name: string): string {
  if (/^[a-z\d-]+(_[a-z\d-]+)*$/i.test(name)) return name;
  throw new InvalidArgumentError("Use letters, digits and hyphens, with single underscores between them.");
}

function parseSeconds(text: string): number {
  if (text.trim() && Number(text) >= 0) return Number(text);
  throw new InvalidArgumentError("Give a number of seconds, 0 or more.");
}
