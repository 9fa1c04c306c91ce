import { Alert, Group, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { OctagonPause, Play } from "lucide-react";
import type { ReactNode } from "react";
import { fieldError } from "../api/errors";
import { graphql } from "../api/graphql";
import { useChange } from "../api/hooks";
import { type Closable, DialogButton, FormDialog, formatTime, Safe } from "../ui";

type Kind = "workspace" | "agent";

const MUTATIONS = {
  workspace: {
    halt: graphql(`
      mutation HaltWorkspace($input: WorkspaceHaltInput!) {
        changed: haltWorkspace(input: $input) {
          receiptId
        }
      }
    `),
    resume: graphql(`
      mutation ResumeWorkspace($input: WorkspaceHaltInput!) {
        changed: resumeWorkspace(input: $input) {
          receiptId
        }
      }
    `),
  },
  agent: {
    halt: graphql(`
      mutation HaltAgent($input: AgentHaltInput!) {
        changed: haltAgent(input: $input) {
          receiptId
        }
      }
    `),
    resume: graphql(`
      mutation ResumeAgent($input: AgentHaltInput!) {
        changed: resumeAgent(input: $input) {
          receiptId
        }
      }
    `),
  },
};

const VERBS = {
  halt: {
    label: "Halt",
    effect:
      "Every call that has not started is cancelled, and new ones are denied until it is resumed. A call that is running already is not stopped.",
    readers: "Everyone who sees that it is halted can read this.",
  },
  resume: {
    label: "Resume",
    effect: "Calls are judged as usual again. Those that were cancelled stay so.",
    readers: "It goes into the audit log.",
  },
};

interface HaltProps {
  kind: Kind;
  subject: { id: string; haltedAt: string | null; haltReason: string | null };
}

function HaltDialog({
  kind,
  subject,
  verb,
  onClose,
}: HaltProps & Closable & { verb: keyof typeof VERBS }): ReactNode {
  const { label, effect, readers } = VERBS[verb];
  const [reason, setReason] = useInputState("");
  const options = { inline: true, onSuccess: onClose };
  const ofWorkspace = useChange(MUTATIONS.workspace[verb], options);
  const ofAgent = useChange(MUTATIONS.agent[verb], options);
  const change = kind === "agent" ? ofAgent : ofWorkspace;

  function submit(): void {
    const why = { reason: reason.trim() || null };
    if (kind === "agent") ofAgent.mutate({ input: { agentId: subject.id, ...why } });
    else ofWorkspace.mutate({ input: { workspaceId: subject.id, ...why } });
  }

  return (
    <FormDialog
      title={`${label} this ${kind}?`}
      submit={`${label} ${kind}`}
      danger={verb === "halt"}
      change={change}
      fields={["reason"]}
      onSubmit={submit}
      onClose={onClose}
    >
      <Text>{effect}</Text>
      <TextInput
        label="Reason (optional)"
        description={readers}
        data-autofocus
        value={reason}
        onChange={setReason}
        error={fieldError(change.error, "reason")}
      />
    </FormDialog>
  );
}

/** Halts or resumes. The key closes an open dialog when someone else gets there first, so that it never turns into its opposite. */
export function HaltButton(props: HaltProps): ReactNode {
  const verb = props.subject.haltedAt ? "resume" : "halt";
  return (
    <DialogButton
      key={verb}
      variant="default"
      leftSection={verb === "halt" ? <OctagonPause /> : <Play />}
      dialog={(close) => <HaltDialog {...props} verb={verb} onClose={close} />}
    >
      {VERBS[verb].label}
    </DialogButton>
  );
}

export function HaltNotice({ kind, subject: { haltedAt, haltReason } }: HaltProps): ReactNode {
  if (!haltedAt) return null;
  return (
    <Alert color="red" icon={<OctagonPause />} title={`This ${kind} is halted`} role="status">
      <Group gap="0 6px">
        {haltReason && (
          <q>
            <Safe>{haltReason}</Safe>
          </q>
        )}
        No call has started since {formatTime(haltedAt)}.
      </Group>
    </Alert>
  );
}
