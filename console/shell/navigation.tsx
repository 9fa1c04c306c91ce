import { Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { NavLink } from "react-router";
import { SCREENS } from "./screens";
import classes from "./shell.module.css";
import { useViewer } from "./viewer";

const GROUPS = ["Work", "People", "Workspace"];

export function Navigation({ onNavigate }: { onNavigate: () => void }): ReactNode {
  const viewer = useViewer();
  const links = SCREENS.flatMap(({ path, needs, link }) =>
    link && (!needs || viewer.can(needs)) ? { path, ...link } : [],
  );
  return (
    <Stack gap="md" className={classes.links}>
      {GROUPS.filter((name) => links.some(({ group }) => group === name)).map((name, index) => (
        <Stack key={name} gap={2}>
          {index > 0 && (
            <Text size="xs" c="dimmed" fw={500} px={10} pb={2}>
              {name}
            </Text>
          )}
          {links
            .filter(({ group }) => group === name)
            .map(({ path, label, icon: Icon }) => (
              <NavLink key={path} to={path} className={classes.link} onClick={onNavigate}>
                <Icon />
                {label}
              </NavLink>
            ))}
        </Stack>
      ))}
    </Stack>
  );
}
