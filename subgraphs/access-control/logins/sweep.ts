import { LOGIN_DAYS, type Services } from "../../../schema";
import { sql, type Sweep } from "../../../store";

export const forgetOldLogins: Sweep<Services> = {
  name: "forget old logins",
  everyMs: 60 * 60 * 1000,
  async run({ store }) {
    // One by single sign-on is kept as long as its cookie, since the next from that browser takes its place.
    await store.run(
      sql`DELETE FROM logins WHERE expires_at < now() - make_interval(days => CASE WHEN issuer IS NULL THEN 0 ELSE ${LOGIN_DAYS} END)`,
    );
    await store.run(sql`DELETE FROM device_logins WHERE expires_at < now()`);
    await store.run(sql`DELETE FROM login_attempts WHERE forgotten_at < now()`);
    await store.run(sql`DELETE FROM password_resets WHERE expires_at < now()`);
    await store.run(sql`DELETE FROM setup_tokens WHERE expires_at < now() - interval '30 days'`);
    return false;
  },
};
