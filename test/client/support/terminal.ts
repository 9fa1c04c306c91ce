import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { atEnd, eventually } from "../../support";
import { claudeCodeWith } from "./claude-code";

export const hasTmux = spawnSync("tmux", ["-V"]).status === 0;

/** Starts the real Claude Code in a terminal of tmux's, with the first of the scripts' prompts. */
export async function startInTerminal(machine, scripts) {
  const { program, env, results, transcript } = await claudeCodeWith(machine, scripts);
  const seen = {
    hasCompletedOnboarding: true,
    projects: { [machine.project]: { hasTrustDialogAccepted: true } },
  };
  machine.write({ "../.claude.json": JSON.stringify(seen) });
  const socket = join(machine.home, "tmux");
  const tmux = (...args) =>
    execFileSync("tmux", ["-u", "-S", socket, ...args], { cwd: machine.project, env, encoding: "utf8" });
  const command = [program, "--permission-mode=default", Object.keys(scripts)[0]];
  tmux("new-session", "-d", "-x", "200", "-y", "60", ...command);
  atEnd(() => spawnSync("tmux", ["-S", socket, "kill-server"]));

  const screen = () => tmux("capture-pane", "-p", "-J");
  const shows = (text) => eventually(() => expect(screen()).toContain(text));
  return {
    results,
    transcript,
    screen,
    shows,
    /** Presses the key once the dialog for this command is up. A dialog ignores keys for its first moments. */
    async answer(about, key) {
      const isOpen = () => screen().split("Do you want to").at(-2)?.slice(-2_500).includes(about) ?? false;
      await eventually(() => expect(isOpen() || screen()).toBe(true));
      await new Promise((resolve) => setTimeout(resolve, 700));
      tmux("send-keys", key);
    },
  };
}
