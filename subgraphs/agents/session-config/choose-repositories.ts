import type { Transaction } from "../../../store";
import { credentialLimited, type CredentialUser, withheldCredentials } from "../credentials/limit";
import { assertOffersRepository } from "../profiles/catalog";
import type { Profile } from "../profiles/profile";
import { unsupported } from "../refusals";
import type { Release } from "../releases/release";
import { findRepositories, firstUnknownRepository } from "../repositories/repository";
import type { SessionConfigRequest } from "./request";

function grantedBy({ repositoryId, github }: Release): string[] {
  return [...(repositoryId ? [repositoryId] : []), ...(github?.repositories ?? [])];
}

export function defaultRepository(profile: Profile, release: Release): string | null {
  if (profile.repositoryMode === "none") return null;
  const chosen = release.github?.startRepositoryId ?? release.repositoryId;
  if (chosen || profile.repositoryMode === "optional") return chosen;
  const [only, another] = grantedBy(release).filter((id) => profile.repositoryIds.includes(id));
  return another ? null : (only ?? null);
}

async function withheldRepositories(tx: Transaction, user: CredentialUser, ids: string[]): Promise<string[]> {
  const repositories = await findRepositories(tx, user.workspaceId, ids);
  const names = await withheldCredentials(
    tx,
    user,
    repositories.flatMap(({ credentialRef }) => credentialRef ?? []),
  );
  return repositories
    .filter(({ credentialRef }) => names.some((name) => name === credentialRef))
    .map(({ id }) => id);
}

/** The repository in which a hosted session works, and the others that it may read. */
export async function chooseRepositories(
  tx: Transaction,
  profile: Profile,
  release: Release | undefined,
  request: SessionConfigRequest,
  managingTeamId: string | null,
): Promise<{ repositoryId: string | null; attachableIds: string[] }> {
  const repositoryId = request.repositoryId ?? (release ? defaultRepository(profile, release) : null);
  assertOffersRepository(profile, repositoryId);

  const attached = request.attachedRepositoryIds ?? [];
  const wanted = repositoryId === null ? attached : [repositoryId, ...attached];
  const granted = release ? grantedBy(release) : profile.repositoryIds;
  const refused = wanted.find((id) => !granted.includes(id));
  if (refused !== undefined)
    throw unsupported(`The ${release ? "release" : "profile"} has no repository ${refused}.`);
  const removed = await firstUnknownRepository(tx, profile.workspaceId, wanted);
  if (removed) throw unsupported(`The repository ${removed} is no longer registered.`);

  const attachable = new Set([...attached, ...(release?.github?.repositories ?? [])]);
  const user = { workspaceId: profile.workspaceId, managingTeamId };
  const withheld = await withheldRepositories(tx, user, [...wanted, ...attachable]);
  const limited = wanted.find((id) => withheld.includes(id));
  if (limited) throw credentialLimited(`The credential of the repository ${limited}`);
  return {
    repositoryId,
    attachableIds: [...attachable].filter((id) => id !== repositoryId && !withheld.includes(id)),
  };
}
