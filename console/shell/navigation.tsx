import { Stack, Text } from "@mantine/core";
import { type ReactNode, use } from "react";
import { NavLink } from "react-router";
import { WaitingCount } from "../ui/tab-title";
import { SCREENS } from "./screens";
import classes from "./shell.module.css";
import { useViewer } from "./viewer";

const GROUPS = ["Work", "People", "Workspace"];

export function WaitingBadge(): ReactNode {
  const waiting = use(WaitingCount);
  return waiting > 0 && <span className={classes.waiting}>{waiting}</span>;
}

export function Navigation(): ReactNode {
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
              <NavLink key={path} to={path} className={classes.link}>
                <Icon />
                {label}
                {path === "/inbox" && <WaitingBadge />}
              </NavLink>
            ))}
        </Stack>
      ))}
    </Stack>
  );
}
