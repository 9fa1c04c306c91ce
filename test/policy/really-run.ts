// For the tests that really run what the policy allows, each time in a scratch folder with no network.
import { spawnSync } from "node:child_process";
import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";

export const SEED = Number(process.env.POLICY_SEED ?? 20_260_101);
export const SAMPLES = Number(process.env.POLICY_SAMPLES ?? 800);

/** `cp -r` can copy a folder into itself until its paths are too long for Node to list or remove. */
const MAX_LISTED_PATH = 200;

/** Runs a program in `root/ws`, and gives all that it printed. Only `root` can be written. */
export function runInBubblewrap(root: string, readable: string[], env: object, command: string[]): string {
  const { stdout, stderr } = spawnSync(
    "bwrap",
    [
      ...["--unshare-all", "--die-with-parent", "--clearenv", "--dev", "/dev", "--proc", "/proc"],
      ...["/usr", "/bin", "/lib", "/lib64", ...readable].flatMap((path) => ["--ro-bind-try", path, path]),
      ...["--bind", root, root, "--chdir", join(root, "ws")],
      ...Object.entries({ ...env, HOME: root }).flatMap((variable) => ["--setenv", ...variable]),
      ...command,
    ],
    { encoding: "utf8", stdio: ["ignore", "pipe", "pipe"], timeout: 10_000, maxBuffer: 64 * 1024 * 1024 },
  );
  return stdout + stderr;
}

export function listing(root: string, folder = "."): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() && path.length < MAX_LISTED_PATH ? [path, ...listing(root, path)] : [path];
  });
}

/** Notes the state of some paths, and gives a function that lists those that have changed since. */
export function watch(root: string, isGuarded: (path: string) => boolean, unread: string[] = []) {
  const state = () =>
    listing(root)
      .filter(isGuarded)
      .map((path) => {
        // An access time shows even a read that prints nothing.
        const { ctimeMs, atimeMs } = lstatSync(join(root, path));
        return `${path} ${ctimeMs} ${unread.includes(path) ? atimeMs : ""}`;
      });
  const before = state();
  return () => {
    const after = state();
    return [
      ...after.filter((line) => !before.includes(line)),
      ...before.filter((line) => !after.includes(line)),
    ];
  };
}
