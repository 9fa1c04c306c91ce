import { mentionAll } from "./mentions";
import type { Family } from "./program";

/** These would ask as unknown programs too. Naming them gives a plainer reason. */
export const NETWORK: Family = {
  "curl wget http https nc ncat netcat socat ssh scp sftp rsync ftp telnet ping dig nslookup host": (
    [name = "", ...args],
    { inspector },
  ) => {
    inspector.note("network", name);
    // Noted so that a summary can name it, wherever in a long command it stands.
    for (const word of args)
      if (URL.canParse(word) && word.includes("://")) inspector.note("network", new URL(word).host);
    mentionAll(args, inspector);
  },
};
