// Who is who in Slack. An account is a member's only by an address that Slack has verified.
import type { UsersInfoResponse, WebClient } from "@slack/web-api";
import { LRUCache } from "lru-cache";
import { emailAddress } from "../../../access-control";
import type { SlackApp } from "./app";
import { slackFailure } from "./web-api";

type Account = UsersInfoResponse["user"];

const MAX_READERS = 100;

/** Someone of another organisation can be in a shared channel, under any address that their own admin likes. */
function verifiedAddress({ slackTeamId }: SlackApp, account: Account): string | null {
  if (!account?.is_email_confirmed || account.deleted || account.is_bot) return null;
  const isOurs = account.team_id === slackTeamId || account.enterprise_user?.teams?.includes(slackTeamId);
  return (isOurs && emailAddress.safeParse(account.profile?.email).data) || null;
}

export async function addressOf(slack: WebClient, app: SlackApp, user: string): Promise<string | null> {
  return verifiedAddress(app, (await slack.users.info({ user })).user);
}

/** The id of the account that has verified this address. */
export async function accountOf(slack: WebClient, app: SlackApp, email: string): Promise<string | undefined> {
  const { user } = await slack.users.lookupByEmail({ email }).catch((error: unknown) => {
    if (slackFailure(error)?.code === "users_not_found") return { user: undefined };
    throw error;
  });
  return verifiedAddress(app, user) === email ? user?.id : undefined;
}

// Slack allows about 100 look-ups a minute. A click never uses these.
const readers = new LRUCache<string, { reads: boolean; address: string | null }>({
  max: 10_000,
  ttl: 5 * 60_000,
});

/** The addresses of all who can read a channel. Null if it may have a reader who has none. */
export async function readersOf(slack: WebClient, app: SlackApp, channel: string): Promise<string[] | null> {
  const about = (await slack.conversations.info({ channel })).channel;
  if (!about?.is_private || about.is_ext_shared) return null;
  const { members = [], response_metadata } = await slack.conversations.members({
    channel,
    limit: MAX_READERS,
  });
  if (response_metadata?.next_cursor) return null;

  const addresses: string[] = [];
  for (const user of members) {
    const key = `${app.botId} ${user}`;
    let reader = readers.get(key);
    if (!reader) {
      const account = (await slack.users.info({ user })).user;
      reader = { reads: !account?.is_bot && !account?.deleted, address: verifiedAddress(app, account) };
      readers.set(key, reader);
    }
    if (!reader.reads) continue;
    if (!reader.address) return null;
    addresses.push(reader.address);
  }
  return addresses;
}
