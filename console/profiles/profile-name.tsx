import type { ReactNode } from "react";
import { profileLabel, useCatalog } from "./catalog";

/** Its id stands in only for a profile that the server no longer offers. */
export function ProfileName({ id }: { id: string }): ReactNode {
  const { data, isPending } = useCatalog();
  const profile = data?.profiles.find((each) => each.id === id);
  return profile ? profileLabel(profile) : !isPending && id;
}
