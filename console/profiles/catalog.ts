import type { UseQueryResult } from "@tanstack/react-query";
import { graphql, type ResultOf } from "../api/graphql";
import { useGraph } from "../api/hooks";
import { useViewer } from "../shell/viewer";

const CatalogQuery = graphql(`
  query Catalog {
    builtinTools
    permissionModes
    classifierAvailable
    repositories {
      id
      fullName
      url
      branch
      credentialRef
      revision
    }
    profiles {
      id
      source
      name
      version
      latest
      state
      baseProfileId
      viewerCanChoose
      connectionId
      runtimeVersion
      model
      models
      tools
      deny
      permissionMode
      offeredModes
      suggestedMode
      houseCommands {
        allow
        ask
      }
      attached {
        confine
        hostPorts
        variables
        terminalAnswers
        watch
      }
      repositoryMode
      repositoryIds
    }
  }
`);

/** What profiles and releases are made from. */
export type Catalog = ResultOf<typeof CatalogQuery>;
export type Profile = Catalog["profiles"][number];

export function useCatalog(): UseQueryResult<Catalog> {
  return useGraph(CatalogQuery, {});
}

export function versionsOf({ source, name }: Profile, profiles: Profile[]): Profile[] {
  return profiles.filter((other) => other.source === source && other.name === name);
}

export function latestOf(profile: Profile, profiles: Profile[]): Profile {
  return versionsOf(profile, profiles).find(({ latest }) => latest) ?? profile;
}

export function profileLabel({ name, version }: Pick<Profile, "name" | "version">): string {
  return `${name} v${version}`;
}

export function useCanEdit(): (profile: Pick<Profile, "source">) => boolean {
  const { can } = useViewer();
  return ({ source }) => can(source === "OPERATOR" ? "installation.manage" : "profile.manage");
}

export function profilePath({ id }: Pick<Profile, "id">): string {
  return `/settings/profiles/${id}`;
}

/** Where the next version is made. */
export function editorPath(profile: Profile): string {
  return `${profilePath(profile)}/edit`;
}

export function editVerb({ source }: Profile): string {
  return source === "OPERATOR" ? "New version" : "Edit";
}
