import type { Services } from "../../../schema";
import { sql, type Sweep } from "../../../store";

export const forgetOldLogins: Sweep<Services> = {
  name: "forget old logins",
  everyMs: 60 * 60 * 1000,
  async run({ store }) {
    await store.run(sql`DELETE FROM logins WHERE expires_at < now()`);
    await store.run(sql`DELETE FROM login_attempts WHERE forgotten_at < now()`);
    return false;
  },
};
