import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import { Command, Option } from "commander";
import type { NewKey } from "../client/login";

export function loginCommand(): Command {
  return new Command("login")
    .description("Store a personal key for the hook, the MCP proxy and the library.")
    .option("--url <url>", "the server's address; asked for if not given")
    .option("--email <email>", "your email address; asked for if not given")
    .addOption(
      new Option(
        "--browser",
        "confirm in a browser, on this machine or another; the default with single sign-on",
      ).conflicts("email"),
    )
    .action(login);
}

interface Options {
  url?: string;
  email?: string;
  browser?: boolean;
}

type Questions = ReturnType<typeof openQuestions>;

function showLink(link: string, code: string): void {
  console.log(`Open this link in a browser, on any machine, and confirm the code ${code}:\n\n  ${link}\n`);
  if (!process.stdout.isTTY || process.env.SSH_CONNECTION) return;
  const opener = spawn(process.platform === "darwin" ? "open" : "xdg-open", [link], {
    stdio: "ignore",
    detached: true,
  });
  // With no browser here, the link is enough.
  opener.on("error", () => {}).unref();
}

async function obtainKey(url: string, options: Options, questions: Questions): Promise<NewKey> {
  const { loginByBrowser, loginByPassword, offersSingleSignOn } = await import("../client/login");
  let { email } = options;
  if (!email && (options.browser || (await offersSingleSignOn(url)))) {
    // A script that pipes in an address and a password still means those.
    if (!options.browser && !process.stdin.isTTY) email = await questions.ask("Email").catch(() => undefined);
    if (!email) {
      questions.close();
      return loginByBrowser(url, showLink);
    }
  }
  email ??= await questions.ask("Email");
  return loginByPassword(url, email.trim(), await questions.ask("Password", { hidden: true }));
}

async function login(options: Options): Promise<void> {
  const { isLoopback, serverUrl, storeCredentials } = await import("../client/credentials");
  const questions = openQuestions();
  try {
    const url = serverUrl(options.url ?? (await questions.ask("Server")));
    if (url.startsWith("http:") && !isLoopback(url)) {
      console.error("Warning: this address is not https, so your password and key travel unencrypted.");
    }
    const { secret, email, expiresAt, oversight } = await obtainKey(url, options, questions);
    const path = storeCredentials({ url, key: secret });
    console.log(`Logged in to ${url}. The key in ${path} can start sessions, but cannot approve.`);
    console.log(`It acts as ${email}${expiresAt ? `, until ${new Date(expiresAt).toLocaleString()}` : ""}.`);
    if (oversight)
      console.log("Oversight is on: this workspace's owners and admins see every session that you start.");
  } finally {
    questions.close();
  }
}

/** Asks at a terminal, or takes each answer from a line of piped input. */
function openQuestions() {
  let echo = true;
  const output = new Writable({
    write(chunk: Buffer, _encoding, done) {
      if (echo) process.stderr.write(chunk);
      done();
    },
  });
  const terminal = Boolean(process.stdin.isTTY);
  const reader = createInterface({ input: process.stdin, output, terminal, historySize: 0 });
  const lines = reader[Symbol.asyncIterator]();
  return {
    async ask(label: string, { hidden = false } = {}): Promise<string> {
      reader.setPrompt(`${label}: `);
      if (terminal) reader.prompt();
      echo = !hidden;
      let line = await lines.next();
      while (!line.done && !line.value.trim()) {
        if (terminal) reader.prompt();
        line = await lines.next();
      }
      if (terminal && hidden) process.stderr.write("\n");
      if (line.done) throw new Error(`No ${label.toLowerCase()} was given.`);
      return line.value;
    },
    close: () => reader.close(),
  };
}
