import { CloseButton, Group, Modal, Stack, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { visible } from "../../policy/visible";
import { graphql, type Schema } from "../api/graphql";
import { useChange } from "../api/hooks";
import { Choices, type ChoiceWords } from "../ui/choices";
import { CopyBlock } from "../ui/code-block";
import type { Closable } from "../ui/dialog-button";
import { FormDialog } from "../ui/dialogs";
import { DirectoryPicker, type Party } from "../ui/directory-picker";
import { Facts } from "../ui/facts";
import { Initials } from "../ui/initials";
import { Hint } from "../ui/labels";
import { gained } from "../ui/loosening";
import { Safe } from "../ui/safe-text";
import type { Session } from "./session";

const ShareSession = graphql(`
  mutation ShareSession($input: ShareSessionInput!) {
    shareSession(input: $input) {
      receiptId
    }
  }
`);

const SCOPES: ChoiceWords<Schema<"ShareScope">> = {
  PRIVATE: { label: "Private", description: "Only whoever started it. Not even owners and admins see it." },
  PEOPLE: { label: "People", description: "The people whom you name." },
  TEAM: { label: "Teams", description: "The members of the teams that you name." },
  WORKSPACE: { label: "Workspace", description: "Members of this workspace." },
};

const OVERSEEN_SCOPES = { ...SCOPES, PRIVATE: { label: "Private", description: "Whoever started it." } };

function partiesOf({ people, teams }: Session["share"]): Party[] {
  return [
    ...people.map(({ id, displayName }): Party => ({ kind: "person", id, name: displayName })),
    ...teams.map(({ id, name }): Party => ({ kind: "team", id, name })),
  ];
}

export function audienceOf({ share, overseen }: Pick<Session, "share" | "overseen">): string {
  if (share.scope === "WORKSPACE") return share.audienceLimited ? "Those inside its agent" : "Every member";
  const named = partiesOf(share)
    .map(({ name }) => name)
    .join(", ");
  return overseen ? `${named || "Its creator"}, and owners and admins` : named || "Its creator only";
}

function newViewers(share: Session["share"], scope: Schema<"ShareScope">, named: Party[]): string | false {
  const lead = "These then see the whole session, past messages and results too";
  if (scope === "WORKSPACE")
    return (
      share.scope !== scope &&
      `${lead}: ${audienceOf({ share: { ...share, scope }, overseen: false }).toLowerCase()}.`
    );
  const added = named.filter(({ id }) => !partiesOf(share).some((party) => party.id === id));
  return gained(
    lead,
    [],
    added.map(({ name }) => name),
  );
}

const limitedNotice = (
  <Hint warning>
    The audience is limited: this reaches only the agent's responsible team, its administrators, and the
    workspace's owners and admins. To reach anyone else, name them or their team.
  </Hint>
);

interface ShareProps extends Closable {
  session: Session;
}

function ShareForm({ session: { id: sessionId, share, overseen }, onClose }: ShareProps): ReactNode {
  const [expectedRevision] = useState(share.revision);
  const [scope, setScope] = useState(share.scope);
  const [parties, setParties] = useState(partiesOf(share));
  const save = useChange(ShareSession, { inline: true, done: "Sharing saved", onSuccess: onClose });
  const kind = scope === "PEOPLE" ? "person" : scope === "TEAM" ? "team" : null;
  const named = parties.filter((party) => party.kind === kind);
  const ids = named.map(({ id }) => id);

  return (
    <FormDialog
      title="Share this session"
      submit="Save"
      change={save}
      warnings={[newViewers(share, scope, named)]}
      disabled={kind !== null && ids.length === 0}
      onClose={onClose}
      onSubmit={() => {
        const whom = { userIds: kind === "person" ? ids : null, teamIds: kind === "team" ? ids : null };
        save.mutate({ input: { sessionId, scope, expectedRevision, ...whom } });
      }}
    >
      <Choices
        label="Who sees it"
        words={overseen ? OVERSEEN_SCOPES : SCOPES}
        value={scope}
        onChange={setScope}
      />
      {overseen && <Hint warning>It started under oversight, so owners and admins see it too.</Hint>}
      {scope === "WORKSPACE" && share.audienceLimited && limitedNotice}
      {kind && (
        <Stack gap="xs">
          <DirectoryPicker
            label={`Add a ${kind}`}
            kinds={[kind]}
            exclude={ids}
            onPick={(party) => setParties([...parties, party])}
          />
          {named.map((party) => (
            <Group key={party.id} gap="xs" wrap="nowrap">
              <Initials name={party.name} />
              <Text flex={1} truncate>
                <Safe>{party.name}</Safe>
              </Text>
              <CloseButton
                aria-label={`Remove ${visible(party.name)}`}
                onClick={() => setParties(parties.filter((other) => other !== party))}
              />
            </Group>
          ))}
        </Stack>
      )}
      <Text size="xs" c="dimmed">
        Whoever sees a session can interrupt, pause and end it, and may be able to send it messages. Only its
        creator, its agent's administrators, and owners and admins answer its requests.
      </Text>
    </FormDialog>
  );
}

export function ShareDialog({ session, onClose }: ShareProps): ReactNode {
  const { share, viewerCanShare } = session;
  if (viewerCanShare) return <ShareForm session={session} onClose={onClose} />;
  return (
    <Modal opened onClose={onClose} title="Sharing">
      <Stack>
        <Facts facts={{ "Seen by": <Safe>{audienceOf(session)}</Safe> }} />
        {share.scope === "WORKSPACE" && share.audienceLimited && limitedNotice}
        <CopyBlock label="the link" value={location.href} />
        <Text size="xs" c="dimmed">
          Only whoever started a session can change who sees it.
        </Text>
      </Stack>
    </Modal>
  );
}
