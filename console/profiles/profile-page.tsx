import { Anchor, Badge, Button, Code, Group } from "@mantine/core";
import type { ReactNode } from "react";
import { Link, useParams } from "react-router";
import {
  Chips,
  CopyBlock,
  Facts,
  Hint,
  Loaded,
  Loading,
  Muted,
  NotFound,
  Page,
  Section,
  sentenceCase,
} from "../ui";
import { describeAttached } from "./attached-fields";
import {
  type Catalog,
  editorPath,
  editVerb,
  type Profile,
  profileLabel,
  profilePath,
  useCanEdit,
  useCatalog,
  versionsOf,
} from "./catalog";
import { ENGINES, MODES, ModeWarning } from "./modes";
import { StateBadge } from "./state-badge";
import { StateMenu } from "./state-menu";

function Details({ profile, catalog }: { profile: Profile; catalog: Catalog }): ReactNode {
  const canEdit = useCanEdit();
  const { permissionMode: mode, houseCommands, repositoryIds } = profile;
  const base = catalog.profiles.find(({ id }) => id === profile.baseProfileId);
  const versions = versionsOf(profile, catalog.profiles);
  return (
    <Page
      narrow
      title={profile.name}
      back={{ to: "/settings/profiles", label: "Profiles" }}
      badge={
        <>
          <Badge color="gray">v{profile.version}</Badge>
          <StateBadge profile={profile} />
        </>
      }
      description={`${sentenceCase(profile.source)} profile`}
      actions={
        canEdit(profile) && (
          <>
            <Button component={Link} to={editorPath(profile)} variant="default">
              {editVerb(profile)}
            </Button>
            <StateMenu profile={profile} />
          </>
        )
      }
    >
      {!profile.latest && (
        <Hint>There is a newer version. Releases and sessions on this one stay on it.</Hint>
      )}
      <ModeWarning mode={mode} classifierAvailable={catalog.classifierAvailable} />
      <Section title="What it allows">
        <Facts
          facts={{
            Mode: (
              <>
                {MODES[mode].label}. <Muted>{MODES[mode].description}</Muted>
              </>
            ),
            Tools: <Chips names={profile.tools} />,
            Blocked: <Chips names={profile.deny} />,
            "Run unasked": <Chips names={houseCommands.allow} />,
            "Always ask": <Chips names={houseCommands.ask} />,
            "Coding agents": describeAttached(profile.attached),
          }}
        />
      </Section>
      <Section title="What it runs on">
        <Facts
          facts={{
            Base: base && (
              <Anchor component={Link} to={profilePath(base)}>
                {profileLabel(base)}
              </Anchor>
            ),
            Engine: ENGINES[profile.connectionId].label,
            Model: <Chips names={[profile.model]} />,
            "Other models": profile.models.length > 1 && (
              <Chips names={profile.models.filter((model) => model !== profile.model)} />
            ),
            Repositories: <Chips names={repositoryIds} />,
          }}
        />
      </Section>
      <Section
        title="Using it"
        description="A version never changes. An agent gets it with a new release, and your own Claude Code with this command:"
      >
        <CopyBlock label="the command" value={`countersign connect claude-code --profile ${profile.id}`} />
        <Facts
          facts={{
            Id: <Code>{profile.id}</Code>,
            Versions: versions.length > 1 && (
              <Group gap="sm">
                {versions.map((each) =>
                  each === profile ? (
                    <b key={each.id}>v{each.version}</b>
                  ) : (
                    <Anchor key={each.id} component={Link} to={profilePath(each)}>
                      v{each.version}
                    </Anchor>
                  ),
                )}
              </Group>
            ),
          }}
        />
      </Section>
    </Page>
  );
}

export function ProfilePage(): ReactNode {
  const { profileId } = useParams();
  const query = useCatalog();
  return (
    <Loaded query={query} page>
      {(catalog) => {
        const profile = catalog.profiles.find(({ id }) => id === profileId);
        if (profile) return <Details profile={profile} catalog={catalog} />;
        // A version that has just been saved is still on its way.
        return query.isFetching ? <Loading page /> : <NotFound what="profile" />;
      }}
    </Loaded>
  );
}
