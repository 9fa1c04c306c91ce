import { mentionAll } from "./mentions";
import type { Family } from "./program";

/** These would ask as unknown programs too. Naming them gives a plainer reason. */
export const NETWORK: Family = {
  "curl wget http https nc ncat netcat socat ssh scp sftp rsync ftp telnet ping dig nslookup host": (
    [name = "", ...args],
    { site },
  ) => {
    site.note("network", name);
    mentionAll(args, site);
  },
};
