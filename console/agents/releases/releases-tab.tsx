import { Anchor, Badge, Button, Card, Center, Group, Text } from "@mantine/core";
import { Package, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { graphql } from "../../api/graphql";
import { useChange } from "../../api/hooks";
import { type Catalog, useCatalog } from "../../profiles/catalog";
import { profileWarnings, valuesOf as profileValues } from "../../profiles/values";
import { Replay } from "../../replay/replay";
import {
  Ago,
  type Closable,
  count,
  DialogButton,
  Empty,
  FormDialog,
  Hint,
  Loaded,
  Safe,
  Section,
  type Warnings,
} from "../../ui";
import { activeRelease, type Release, type TabProps } from "../agent";
import { valuesOf as cardValues } from "../card/card";
import { cardWarnings } from "../card/loosening";
import { gitHubWarnings } from "../pushes";
import { NewRelease } from "./new-release";
import { ReleaseFacts } from "./release-facts";

const Activate = graphql(`
  mutation ActivateRelease($input: ActivateReleaseInput!) {
    activateRelease(input: $input) {
      receiptId
    }
  }
`);

const SHOWN_AT_FIRST = 4;

interface ReleaseProps extends TabProps {
  release: Release;
  catalog: Catalog;
}

function warningsOf(before: Release, after: Release, { profiles }: Catalog): Warnings {
  const [was, is] = [before, after].map((release) =>
    profiles.find(({ id }) => id === release.runtimeProfileId),
  );
  return [
    ...cardWarnings(cardValues(before.card), cardValues(after.card)),
    ...(was && is ? profileWarnings(profileValues(was), profileValues(is)) : []),
    ...gitHubWarnings(before.github, after.github),
  ];
}

function Activation({ agent, settings, release, catalog, onClose }: ReleaseProps & Closable): ReactNode {
  // As it was when the dialog opened, so that another person's activation meanwhile is not silently undone.
  const [expectedRevision] = useState(agent.activationRevision);
  const activate = useChange(Activate, {
    inline: true,
    done: `Release ${release.label} is active`,
    onSuccess: onClose,
  });
  const profile = catalog.profiles.find(({ id }) => id === release.runtimeProfileId);
  const active = activeRelease({ agent, settings });
  const unbound = release.card.capabilities.credentialRefs.filter(
    (name) => !settings.credentialBindings.some(({ credentialRef }) => credentialRef === name),
  );
  return (
    <FormDialog
      title={`Activate ${release.label}?`}
      submit="Activate release"
      size="lg"
      change={activate}
      warnings={active ? warningsOf(active, release, catalog) : gitHubWarnings(null, release.github)}
      disabled={unbound.length > 0}
      onSubmit={() =>
        activate.mutate({ input: { agentId: agent.id, releaseId: release.id, expectedRevision } })
      }
      onClose={onClose}
    >
      <Text>New sessions get this release. Those that have begun keep their own.</Text>
      {unbound.length > 0 && (
        <Hint warning>
          First{" "}
          <Anchor component={Link} to={`/agents/${agent.id}/credentials`} c="inherit">
            bind its credentials
          </Anchor>
          : <Safe>{unbound.join(", ")}</Safe>.
        </Hint>
      )}
      {agent.activeReleaseId && (
        <Replay
          agentId={agent.id}
          changes={{
            card: release.card,
            permissionMode: profile?.permissionMode,
            tools: profile?.tools,
            houseCommands: profile?.houseCommands,
          }}
        />
      )}
    </FormDialog>
  );
}

function ReleaseSection(props: ReleaseProps): ReactNode {
  const { agent, release, editable } = props;
  const verb = release.activatedAt ? "Roll back" : "Activate";
  const activate = editable && (
    <DialogButton
      variant={release.activatedAt ? "default" : "filled"}
      dialog={(close) => <Activation {...props} onClose={close} />}
    >
      {verb}
    </DialogButton>
  );
  return (
    <Section
      title={`Release ${release.label}`}
      description={
        <>
          Made <Ago at={release.createdAt} />
          {release.note && (
            <>
              : <Safe multiline>{release.note}</Safe>
            </>
          )}
        </>
      }
      actions={release.id === agent.activeReleaseId ? <Badge color="green">Active</Badge> : activate}
    >
      <ReleaseFacts release={release} />
    </Section>
  );
}

export function ReleasesTab(props: TabProps): ReactNode {
  const [all, setAll] = useState(false);
  const releases = [...props.settings.releases].reverse();
  const shown = releases.filter(
    ({ id }, index) => all || index < SHOWN_AT_FIRST || id === props.agent.activeReleaseId,
  );
  return (
    <Loaded query={useCatalog()}>
      {(catalog) => (
        <>
          <Group justify="space-between" gap="xs">
            <Text c="dimmed">A release freezes the card, a profile and the GitHub settings.</Text>
            {props.editable && (
              <DialogButton
                variant={releases.length > 0 ? "default" : "filled"}
                leftSection={<Plus />}
                dialog={(close) => <NewRelease {...props} catalog={catalog} onClose={close} />}
              >
                New release
              </DialogButton>
            )}
          </Group>
          {releases.length === 0 && (
            <Card>
              <Empty icon={Package} title="No releases yet">
                The agent can run once a release is made and activated.
              </Empty>
            </Card>
          )}
          {shown.map((release) => (
            <ReleaseSection key={release.id} {...props} release={release} catalog={catalog} />
          ))}
          {shown.length < releases.length && (
            <Center>
              <Button variant="default" onClick={() => setAll(true)}>
                Show {count(releases.length - shown.length, "earlier release")}
              </Button>
            </Center>
          )}
        </>
      )}
    </Loaded>
  );
}
