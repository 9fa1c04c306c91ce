import { Badge, Button, Group } from "@mantine/core";
import { Plus } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Link } from "react-router";
import { count, DataTable, ListHeading, Loaded, Muted, Named } from "../ui";
import { editorPath, editVerb, type Profile, profilePath, useCanEdit, useCatalog } from "./catalog";
import { MODES } from "./modes";
import { StateBadge } from "./state-badge";

const KINDS = [
  {
    source: "WORKSPACE",
    title: "Workspace profiles",
    description: "Each narrows an operator profile. Owners and admins make them.",
    create: { to: "/settings/new-profile", label: "New profile", variant: "filled" },
  },
  {
    source: "OPERATOR",
    title: "Operator profiles",
    description: "The widest that any session can get. Only owners make them.",
    create: { to: "/settings/new-operator-profile", label: "New operator profile", variant: "default" },
  },
] as const;

function ProfileTable({
  label,
  profiles,
  editable,
}: {
  label: string;
  profiles: Profile[];
  editable: boolean;
}): ReactNode {
  if (profiles.length === 0) return <Muted>There is none yet.</Muted>;
  const edit = (profile: Profile): ReactNode => (
    <Button
      component={Link}
      to={editorPath(profile)}
      variant="subtle"
      size="compact-sm"
      aria-label={`${editVerb(profile)}: ${profile.name}`}
    >
      {editVerb(profile)}
    </Button>
  );
  return (
    <DataTable
      label={label}
      rows={profiles}
      rowKey={({ id }) => id}
      columns={{
        Profile: (profile) => (
          <Named
            name={profile.name}
            to={profilePath(profile)}
            badge={
              <Group gap={4}>
                <Badge color="gray">v{profile.version}</Badge>
                <StateBadge profile={profile} />
              </Group>
            }
            detail={profile.deny.length > 0 ? `Blocks ${profile.deny.join(", ")}` : "Blocks nothing"}
          />
        ),
        Mode: ({ permissionMode }) => MODES[permissionMode].label,
        "House commands": ({ houseCommands: { allow, ask } }) =>
          allow.length + ask.length > 0 ? count(allow.length + ask.length, "command") : <Muted>None</Muted>,
      }}
      actions={editable && edit}
    />
  );
}

export function ProfileList(): ReactNode {
  const canEdit = useCanEdit();
  return (
    <Loaded query={useCatalog()}>
      {({ profiles }) =>
        KINDS.map(({ source, title, description, create }) => (
          <Fragment key={source}>
            <ListHeading title={title} description={description}>
              {canEdit({ source }) && (
                <Button component={Link} to={create.to} variant={create.variant} leftSection={<Plus />}>
                  {create.label}
                </Button>
              )}
            </ListHeading>
            <ProfileTable
              label={title}
              profiles={profiles.filter((each) => each.source === source && each.latest)}
              editable={canEdit({ source })}
            />
          </Fragment>
        ))
      }
    </Loaded>
  );
}
