import { Alert, Button, Center, Skeleton, Stack, Text, Title } from "@mantine/core";
import { CircleAlert, CloudOff, Lock, type LucideIcon, SearchX } from "lucide-react";
import type { PropsWithChildren, ReactNode } from "react";
import { Link } from "react-router";
import { type ApiError, inPlainWords, isOutage, issuesOf } from "../api/errors";
import type { Pages } from "../api/hooks";
import { Safe } from "./safe-text";
import { useTabTitle } from "./tab-title";
import classes from "./ui.module.css";

interface EmptyProps extends PropsWithChildren {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps): ReactNode {
  return (
    <Stack align="center" gap={6} py={56} px="md" ta="center" style={{ textWrap: "balance" }}>
      <div className={classes.emblem}>
        <Icon />
      </div>
      <Title order={2}>{title}</Title>
      <Text c="dimmed" maw={400}>
        {children}
      </Text>
      {action && <Center mt="sm">{action}</Center>}
    </Stack>
  );
}

export function Loading({ rows = 3, page }: { rows?: number; page?: boolean }): ReactNode {
  return (
    <Stack gap="sm" role="status" aria-label="Loading" className={page ? classes.page : undefined}>
      {page && <Skeleton h={28} w={180} mb="lg" />}
      {Array.from({ length: rows }, (_, row) => (
        <Skeleton key={row} h={56} opacity={0.7 - row * (0.6 / rows)} />
      ))}
    </Stack>
  );
}

export function NotFound({ what }: { what: string }): ReactNode {
  useTabTitle("Not found");
  const home = (
    <Button component={Link} to="/inbox" variant="default">
      Go to the inbox
    </Button>
  );
  return (
    <Empty icon={SearchX} title={`No such ${what}`} action={home}>
      It does not exist, or you may not see it.
    </Empty>
  );
}

/** Stands in for what could not be read. */
export function Failure({ error, retry }: { error: ApiError; retry: () => unknown }): ReactNode {
  if (error.code === "NOT_FOUND") return <NotFound what="page" />;
  if (error.code === "FORBIDDEN") {
    return (
      <Empty icon={Lock} title="You may not see this">
        {error.message}
      </Empty>
    );
  }
  const again = (
    <Button variant="default" onClick={() => retry()}>
      Try again
    </Button>
  );
  return (
    <Empty icon={CloudOff} title="This could not be loaded" action={again}>
      {error.message}
    </Empty>
  );
}

export interface Query<Data> {
  data: Data | undefined;
  error: ApiError | null;
  refetch: () => unknown;
}

interface LoadedProps<Data> {
  query: Query<Data>;
  children: (data: Data) => ReactNode;
  /** It stands for a whole screen, and not for a part of a `<Page>`. */
  page?: boolean;
}

/** A query's loading and error states. What was read stays through an outage, but not through a refusal. */
export function Loaded<Data>({
  query: { data, error, refetch },
  page,
  children,
}: LoadedProps<Data>): ReactNode {
  if (error && (data === undefined || !isOutage(error))) {
    return <Failure error={error} retry={refetch} />;
  }
  return data === undefined ? <Loading page={page} /> : children(data);
}

export function LoadMore({ pages }: { pages: Pages<unknown> }): ReactNode {
  if (!pages.hasNextPage) return null;
  return (
    <Center>
      <Button variant="default" loading={pages.isFetchingNextPage} onClick={() => pages.fetchNextPage()}>
        Show more
      </Button>
    </Center>
  );
}

/** Why a change was refused, unless each fault is already shown under one of the form's `fields`. */
export function ErrorAlert({ error, fields = [] }: { error: ApiError | null; fields?: string[] }): ReactNode {
  const issues = issuesOf(error);
  if (!error || (issues.length > 0 && issues.every(({ field }) => fields.includes(field)))) return null;
  return (
    <Alert color="red" icon={<CircleAlert />} p="sm">
      <Safe>{inPlainWords(error)}</Safe>
    </Alert>
  );
}
