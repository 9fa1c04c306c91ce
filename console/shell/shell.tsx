import { AppShell, Burger, Group } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Inbox } from "lucide-react";
import { type PropsWithChildren, type ReactNode, Suspense, useEffect } from "react";
import { Link, useLocation } from "react-router";
import { useLeavingGuard } from "../ui/leaving";
import { Logo } from "../ui/logo";
import { Loading } from "../ui/states";
import { AccountMenu } from "./account-menu";
import { Banners } from "./banners";
import { CrashBoundary } from "./crash-boundary";
import { Navigation, WaitingBadge } from "./navigation";
import { OversightNotice } from "./oversight-notice";
import classes from "./shell.module.css";
import { useShortcuts } from "./shortcuts";

export function Shell({ children }: PropsWithChildren): ReactNode {
  const [opened, { toggle, close }] = useDisclosure();
  const { pathname, key } = useLocation();
  const screen = pathname.split("/")[1];
  useEffect(() => {
    window.scrollTo(0, 0);
  }, [pathname]);
  useEffect(close, [key, close]);
  useLeavingGuard();
  const shortcutsAreOff = useShortcuts();
  return (
    <AppShell
      header={{ height: { base: 52, sm: 0 } }}
      navbar={{ width: 232, breakpoint: "sm", collapsed: { mobile: !opened } }}
      transitionDuration={0}
    >
      <a className={classes.skip} href="#content">
        Skip to the content
      </a>
      <AppShell.Header hiddenFrom="sm" className={classes.header}>
        <Group h="100%" px="md" justify="space-between">
          <Logo />
          <Group gap="sm">
            <Link to="/inbox" className={classes.link}>
              <Inbox role="img" aria-label="Inbox" />
              <WaitingBadge />
            </Link>
            <Burger opened={opened} onClick={toggle} size="sm" aria-label="Menu" aria-expanded={opened} />
          </Group>
        </Group>
      </AppShell.Header>
      <AppShell.Navbar className={classes.navbar} data-opened={opened || undefined} aria-label="Main">
        <Group visibleFrom="sm" px={10} pt={8} pb="md">
          <Logo />
        </Group>
        <Navigation />
        <AccountMenu />
      </AppShell.Navbar>
      <AppShell.Main id="content" className={classes.main}>
        <Banners shortcutsAreOff={shortcutsAreOff} />
        <OversightNotice />
        <CrashBoundary key={screen}>
          <Suspense fallback={<Loading page />}>{children}</Suspense>
        </CrashBoundary>
      </AppShell.Main>
    </AppShell>
  );
}
