import { Menu, Text, UnstyledButton, useMantineColorScheme } from "@mantine/core";
import { Check, ChevronsUpDown, KeyRound, LogOut, Monitor, Moon, Sun, UserRound } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { graphql } from "../api/graphql";
import { useUnkeyedChange } from "../api/hooks";
import { Initials } from "../ui/initials";
import { Safe } from "../ui/safe-text";
import classes from "./shell.module.css";
import { useViewer } from "./viewer";

const Logout = graphql(`
  mutation Logout {
    logout {
      receiptId
    }
  }
`);

const SCHEMES = [
  { scheme: "light", label: "Light", icon: Sun },
  { scheme: "dark", label: "Dark", icon: Moon },
  { scheme: "auto", label: "System", icon: Monitor },
] as const;

export function AccountMenu(): ReactNode {
  const { user, workspace } = useViewer();
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  // A new page, so that nothing of this person's stays in memory.
  const logout = useUnkeyedChange(Logout, { onSuccess: () => location.assign("/login"), leavesPage: true });
  return (
    <Menu position="top-start" width="target">
      <Menu.Target>
        <UnstyledButton className={classes.account}>
          <Initials name={user.displayName} size={30} />
          <div>
            <Text fw={560} truncate lh={1.3}>
              <Safe>{user.displayName}</Safe>
            </Text>
            <Text size="xs" c="dimmed" truncate>
              <Safe>{workspace.name}</Safe>
            </Text>
          </div>
          <ChevronsUpDown />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item component={Link} to="/account" leftSection={<UserRound />}>
          Account
        </Menu.Item>
        <Menu.Item component={Link} to="/keys" leftSection={<KeyRound />}>
          API keys
        </Menu.Item>
        <Menu.Divider />
        {SCHEMES.map(({ scheme, label, icon: Icon }) => (
          <Menu.Item
            key={scheme}
            leftSection={<Icon />}
            rightSection={scheme === colorScheme && <Check aria-label="chosen" />}
            onClick={() => setColorScheme(scheme)}
          >
            {label}
          </Menu.Item>
        ))}
        <Menu.Divider />
        <Menu.Item leftSection={<LogOut />} onClick={() => logout.mutate({})}>
          Log out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
