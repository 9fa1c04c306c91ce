import { Badge } from "@mantine/core";
import type { ReactNode } from "react";
import type { Schema } from "../api/graphql";
import { useViewer } from "../shell/viewer";
import { Choices, type ChoiceWords, isLooser } from "../ui";

export type Role = Schema<"Role">;

const ROLES: ChoiceWords<Role> = {
  MEMBER: { label: "Member", description: "Has what their teams, agents and shares give them." },
  ADMIN: { label: "Admin", description: "Manages people, teams, settings and every agent." },
  OWNER: { label: "Owner", description: "Also manages owners and operator profiles." },
};

/** The roles that the viewer may give, and whose holders they may change. */
export function useManagedRoles(): Role[] {
  return useViewer().user.role === "OWNER" ? ["MEMBER", "ADMIN", "OWNER"] : ["MEMBER", "ADMIN"];
}

export function RoleChoices(props: { value: Role; onChange: (role: Role) => void }): ReactNode {
  return <Choices label="Role" words={ROLES} offered={useManagedRoles()} {...props} />;
}

export function RoleBadge({ role }: { role: Role }): ReactNode {
  return <Badge color={role === "MEMBER" ? "gray" : "brand"}>{ROLES[role].label}</Badge>;
}

export function roleWarning(name: string, before: Role, after: Role): string | false {
  const also = after === "OWNER" ? ", and manage owners and operator profiles" : "";
  return (
    isLooser(["MEMBER", "ADMIN", "OWNER"], before, after) &&
    `${name} can then change every agent and setting${also}. They answer every request that they see.`
  );
}
