// What walls are, and how bubblewrap builds them. The hosted sandbox and a confined command both come through here.
import { lstatSync, readlinkSync } from "node:fs";

export type Mount =
  /** Shows `source`, which is by default the same path on the host. */
  | { kind: "read" | "write"; path: string; source?: string }
  /** An empty folder: one that can be written and is lost at the end, or one that covers a secret. */
  | { kind: "scratch" | "empty"; path: string }
  | { kind: "link"; path: string; target: string }
  /** A file with the text that arrives on a descriptor. */
  | { kind: "text"; path: string; descriptor: number };

/** The programs and libraries of the system, with none of its settings. */
export const SYSTEM_FOLDERS = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"];

/** Shows those of the paths that exist. A link stays one, which costs less than a mount. */
export function systemMounts(paths: string[]): Mount[] {
  return paths.flatMap((path): Mount[] => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return [];
    const target = stats.isSymbolicLink() ? readlinkSync(path) : "";
    return [/^\/?usr\//.test(target) ? { kind: "link", path, target } : { kind: "read", path }];
  });
}

/** Walls with their own processes and loopback, no network, no privileges, and no file but these mounts. */
export function bubblewrapOptions(mounts: Mount[]): string[] {
  const outermostFirst = mounts.toSorted((left, right) => depthOf(left.path) - depthOf(right.path));
  return [
    ...["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"],
    // The kernel lets uid 0 write under /proc/sys with no capability.
    ...["--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev"],
    ...outermostFirst.flatMap(optionsOf),
    ...mounts.flatMap(({ kind, path }) => (kind === "empty" ? ["--remount-ro", path] : [])),
    ...["--remount-ro", "/"],
  ];
}

export function depthOf(path: string): number {
  return path.split("/").length;
}

function optionsOf(mount: Mount): string[] {
  switch (mount.kind) {
    case "read":
      return ["--ro-bind", mount.source ?? mount.path, mount.path];
    case "write":
      return ["--bind", mount.source ?? mount.path, mount.path];
    case "scratch":
    case "empty":
      return ["--tmpfs", mount.path];
    case "link":
      return ["--symlink", mount.target, mount.path];
    case "text":
      return ["--perms", "0644", "--file", String(mount.descriptor), mount.path];
  }
}
