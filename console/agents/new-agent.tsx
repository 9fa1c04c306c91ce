import { Textarea, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { type ReactNode, useState } from "react";
import { fieldError } from "../api/errors";
import { graphql } from "../api/graphql";
import { useChange } from "../api/hooks";
import { useCatalog } from "../profiles/catalog";
import { type Closable, ErrorAlert, FormDialog, slugOf, useLeave } from "../ui";
import { holdingWarning, type TeamChoice, TeamSelect } from "./team-select";

const CreateAgent = graphql(`
  mutation CreateAgent($input: CreateAgentInput!) {
    createAgent(input: $input) {
      agent {
        id
      }
    }
  }
`);

export function NewAgent({ onClose }: Closable): ReactNode {
  const leave = useLeave();
  const [name, setName] = useInputState("");
  const [typedSlug, setTypedSlug] = useState<string>();
  const [description, setDescription] = useInputState("");
  const [team, setTeam] = useState<TeamChoice | null>(null);
  const catalog = useCatalog();
  const model = catalog.data?.profiles[0]?.model;
  const slug = typedSlug ?? slugOf(name);
  const create = useChange(CreateAgent, {
    inline: true,
    onSuccess: ({ createAgent }) => leave(`/agents/${createAgent.agent.id}`),
  });
  return (
    <FormDialog
      title="New agent"
      submit="Create agent"
      change={create}
      fields={["name", "slug", "description"]}
      disabled={!team || !model}
      warnings={[holdingWarning(team)]}
      onSubmit={() =>
        create.mutate({
          input: {
            name,
            slug,
            description,
            responsibleTeamId: team!.value,
            card: { model: model!, capabilities: {} },
          },
        })
      }
      onClose={onClose}
    >
      <TextInput
        label="Name"
        placeholder="Code reviewer"
        data-autofocus
        required
        value={name}
        onChange={setName}
        error={fieldError(create.error, "name")}
      />
      <TextInput
        label="Slug"
        description="Its name on the command line. It cannot be changed later."
        required
        value={slug}
        onChange={(event) => setTypedSlug(event.currentTarget.value)}
        error={fieldError(create.error, "slug")}
      />
      <Textarea
        label="Description (optional)"
        value={description}
        onChange={setDescription}
        error={fieldError(create.error, "description")}
      />
      <TeamSelect team={team} onChange={setTeam} />
      <ErrorAlert error={catalog.error} />
    </FormDialog>
  );
}
