import type { Plan } from "./plan";
import type { WallsContext } from "./context";

/** The same walls, as settings for `srt`. Seatbelt can only refuse, so a file with a stand-in cannot be read at all. */
export function seatbeltSettings({ files, openings }: WallsContext, plan: Plan): object {
  const inPlace = (kind: "read" | "write") =>
    plan.mounts.flatMap((mount) => (mount.kind === kind && !mount.source ? [mount.path] : []));
  const covered = plan.mounts.flatMap((mount) =>
    mount.kind === "empty" || (mount.kind === "read" && mount.source) ? [mount.path] : [],
  );
  const literal = (paths: string[]) => paths.map((path) => ({ path, literal: true }));
  const writable = [...inPlace("write"), plan.cache];
  const readOnly = inPlace("read").filter((path) =>
    plan.writable.some((root) => path.startsWith(`${root}/`)),
  );
  return {
    network: { allowedDomains: openings.hostPorts.map((port) => `127.0.0.1:${port}`), deniedDomains: [] },
    filesystem: {
      denyRead: literal([files.home, "/Users", "/Volumes", "/private/tmp", ...covered]),
      allowRead: literal([...inPlace("read"), ...writable]),
      allowWrite: literal(writable),
      denyWrite: literal([...readOnly, ...covered]),
    },
  };
}
