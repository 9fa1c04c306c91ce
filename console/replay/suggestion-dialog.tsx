import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import {
  editorPath,
  latestOf,
  type Profile,
  profileLabel,
  useCanEdit,
  useCatalog,
} from "../profiles/catalog";
import { Chips, type Closable, Loaded, Named } from "../ui";
import { Replay } from "./replay";

interface Suggestion {
  command: string;
  profileIds: string[];
}

interface TakeProps {
  /** The version on which the calls asked. */
  asked: Profile;
  profiles: Profile[];
  commands: string[];
}

/** The next step towards this profile having the commands. A workspace profile can have only what its base has. */
function Take({ asked, profiles, commands }: TakeProps): ReactNode {
  const canEdit = useCanEdit();
  const latest = latestOf(asked, profiles);
  const base = profiles.find(({ id }) => id === latest.baseProfileId);
  const lacks = ({ houseCommands }: Profile): boolean =>
    commands.some((each) => !houseCommands.allow.includes(each));
  if (!lacks(latest))
    return (
      <Named
        name={asked.name}
        detail={`${profileLabel(latest)} has this already. New releases and sessions can choose it.`}
      />
    );

  const baseFirst = base && lacks(latestOf(base, profiles));
  const target = baseFirst ? base : asked;
  const detail = [
    baseFirst && `Its base, ${base.name}, needs this first.`,
    !canEdit(target) && `Only an owner${target.source === "WORKSPACE" ? " or admin" : ""} can add it.`,
  ];
  return (
    <Group justify="space-between" gap="xs">
      <Named
        name={asked.name}
        detail={detail.filter(Boolean).join(" ") || "The profile under which they asked."}
      />
      {canEdit(target) && (
        <Button component={Link} to={editorPath(target, commands)}>
          Add to a new version{baseFirst && " of the base"}
        </Button>
      )}
    </Group>
  );
}

export function SuggestionDialog({
  agentId,
  suggestions,
  onClose,
}: Closable & { agentId?: string; suggestions: Suggestion[] }): ReactNode {
  const allow = suggestions.map(({ command }) => command);
  const commandsOf = ({ id }: Profile): string[] =>
    suggestions.filter(({ profileIds }) => profileIds.includes(id)).map(({ command }) => command);
  return (
    <Modal opened onClose={onClose} title="Run these without asking?" size="lg">
      <Stack gap="md">
        <Chips names={allow} />
        <Text c="dimmed">
          A house command can run code that the agent has edited, so choose only those that you would always
          approve.
        </Text>
        <Replay agentId={agentId} changes={{ moreHouseCommands: { allow } }} />
        <Loaded query={useCatalog()}>
          {({ profiles }) =>
            profiles
              .filter((profile) => commandsOf(profile).length > 0)
              .map((profile) => (
                <Take key={profile.id} asked={profile} profiles={profiles} commands={commandsOf(profile)} />
              ))
          }
        </Loaded>
      </Stack>
    </Modal>
  );
}
