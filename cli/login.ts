import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import { Command } from "commander";

export function loginCommand(): Command {
  return new Command("login")
    .description("Store a personal key for the hook, the MCP proxy and the library.")
    .option("--url <url>", "the server's address; asked for if not given")
    .option("--email <email>", "your email address; asked for if not given")
    .action(login);
}

async function login(options: { url?: string; email?: string }): Promise<void> {
  const { isLoopback, serverUrl, storeCredentials } = await import("../client/credentials");
  const { createPersonalKey } = await import("../client/login");
  const questions = openQuestions();
  try {
    const url = serverUrl(options.url ?? (await questions.ask("Server")));
    if (url.startsWith("http:") && !isLoopback(url)) {
      console.error("Warning: this address is not https, so your password and key travel unencrypted.");
    }
    const email = (options.email ?? (await questions.ask("Email"))).trim();
    const password = await questions.ask("Password", { hidden: true });
    const path = storeCredentials({ url, key: await createPersonalKey(url, email, password) });
    console.log(`Logged in to ${url}. The key in ${path} can start sessions, but cannot approve.`);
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
