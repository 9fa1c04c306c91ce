import { Anchor } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { profileLabel, profilePath, useCatalog } from "../../profiles/catalog";
import { MODES } from "../../profiles/modes";
import { StateBadge } from "../../profiles/state-badge";
import { Chips, Facts, Muted, Safe } from "../../ui";
import type { Release } from "../agent";
import { whatPushesDo } from "../pushes";

/** What a session of this release gets. */
export function ReleaseFacts({ release }: { release: Release }): ReactNode {
  const { runtimeProfileId, versionNo, card, effectiveTools, github, repositoryId } = release;
  const profile = useCatalog().data?.profiles.find(({ id }) => id === runtimeProfileId);
  const { tools, forbidden } = card.capabilities;
  return (
    <Facts
      facts={{
        Card: (
          <>
            Version {versionNo}{" "}
            <Muted>
              with <Safe>{card.model}</Safe>
            </Muted>
          </>
        ),
        Profile: profile ? (
          <>
            <Anchor component={Link} to={profilePath(profile)}>
              {profileLabel(profile)}
            </Anchor>{" "}
            <StateBadge profile={profile} />
          </>
        ) : (
          runtimeProfileId
        ),
        Mode: profile && MODES[profile.permissionMode].label,
        "Effective tools": <Chips names={effectiveTools.tools} />,
        "MCP servers":
          effectiveTools.mcp || tools ? (
            <Chips names={effectiveTools.mcp?.map(({ server }) => server) ?? []} />
          ) : (
            "All"
          ),
        Forbidden: forbidden.length > 0 && <Chips names={forbidden} />,
        Repository: github?.startRepositoryId ?? repositoryId,
        Pushes: whatPushesDo(github),
      }}
    />
  );
}
