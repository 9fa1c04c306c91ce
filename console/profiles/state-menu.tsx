import type { ReactNode } from "react";
import type { KeyedInput } from "../api/change";
import { graphql, type Operation } from "../api/graphql";
import { useChange } from "../api/hooks";
import { type Closable, Confirm, RowMenu } from "../ui";
import { type Profile, profileLabel } from "./catalog";

interface StateChange {
  verb: string;
  effect: string;
  offered: (profile: Profile) => boolean;
  mutation: Operation<unknown, { input: KeyedInput & { profileId: string } }>;
}

const RETIRING = "It cannot be chosen again, for good. Its releases and sessions go on.";

const CHANGES: StateChange[] = [
  {
    verb: "Retire",
    effect: RETIRING,
    offered: ({ source, state }) => source === "WORKSPACE" && state !== "RETIRED",
    mutation: graphql(`
      mutation RetireWorkspaceProfile($input: ProfileStateInput!) {
        retireWorkspaceProfile(input: $input) {
          receiptId
        }
      }
    `),
  },
  {
    verb: "Retire",
    effect: `${RETIRING} The same holds for the profiles based on it.`,
    offered: ({ source, state }) => source === "OPERATOR" && state !== "RETIRED",
    mutation: graphql(`
      mutation RetireOperatorProfile($input: ProfileStateInput!) {
        retireOperatorProfile(input: $input) {
          receiptId
        }
      }
    `),
  },
  {
    verb: "Block",
    effect:
      "Every call is denied at once, in its sessions and in those of the profiles based on it, until it is unblocked.",
    offered: ({ source, state }) => source === "OPERATOR" && state !== "BLOCKED",
    mutation: graphql(`
      mutation BlockProfile($input: ProfileStateInput!) {
        blockOperatorProfile(input: $input) {
          receiptId
        }
      }
    `),
  },
  {
    verb: "Unblock",
    effect: "Its sessions take messages again, and their calls are judged as usual.",
    offered: ({ state }) => state === "BLOCKED",
    mutation: graphql(`
      mutation UnblockProfile($input: ProfileStateInput!) {
        unblockOperatorProfile(input: $input) {
          receiptId
        }
      }
    `),
  },
];

function ChangeState({
  profile,
  verb,
  effect,
  mutation,
  onClose,
}: StateChange & Closable & { profile: Profile }): ReactNode {
  const change = useChange(mutation, { inline: true, onSuccess: onClose });
  return (
    <Confirm
      title={`${verb} ${profileLabel(profile)}?`}
      submit={`${verb} version`}
      danger={verb !== "Unblock"}
      change={change}
      onSubmit={() => change.mutate({ input: { profileId: profile.id } })}
      onClose={onClose}
    >
      {effect}
    </Confirm>
  );
}

export function StateMenu({ profile }: { profile: Profile }): ReactNode {
  return (
    <RowMenu
      name={profileLabel(profile)}
      actions={CHANGES.filter(({ offered }) => offered(profile)).map((change) => ({
        label: change.verb,
        dialog: (close) => <ChangeState {...change} profile={profile} onClose={close} />,
      }))}
    />
  );
}
