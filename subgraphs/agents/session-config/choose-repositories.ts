import type { Transaction } from "../../../store";
import { assertOffersRepository } from "../profiles/catalog";
import type { Profile } from "../profiles/profile";
import { unsupported } from "../refusals";
import type { Release } from "../releases/release";
import { firstUnknownRepository } from "../repositories/repository";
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

/** The repository in which a hosted session works, and the others that it may read. */
export async function chooseRepositories(
  tx: Transaction,
  profile: Profile,
  release: Release | undefined,
  request: SessionConfigRequest,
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
  return { repositoryId, attachableIds: [...attachable].filter((id) => id !== repositoryId) };
}
