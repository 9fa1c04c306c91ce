import { Anchor, Card, Group, Stack, Text, Title } from "@mantine/core";
import { ChevronLeft } from "lucide-react";
import type { PropsWithChildren, ReactNode } from "react";
import { Link } from "react-router";
import { Safe } from "./safe-text";
import { useTabTitle } from "./tab-title";
import classes from "./ui.module.css";

interface HeadingProps extends PropsWithChildren {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
}

interface PageProps extends HeadingProps {
  badge?: ReactNode;
  back?: { to: string; label: string };
  /** For forms and cards, which read better in a column. */
  narrow?: boolean;
}

/** The frame of a screen: its one h1, its tab title and its width. */
export function Page({ title, description, actions, badge, back, narrow, children }: PageProps): ReactNode {
  useTabTitle(title);
  return (
    <Stack gap="lg" className={classes.page} data-narrow={narrow || undefined}>
      <div>
        {back && (
          <Anchor component={Link} to={back.to} c="dimmed" className={classes.back}>
            <ChevronLeft />
            {back.label}
          </Anchor>
        )}
        <Group justify="space-between" align="flex-start" gap="sm">
          <div className={classes.heading}>
            <Group gap="xs">
              <Title order={1}>
                <Safe>{title}</Safe>
              </Title>
              {badge}
            </Group>
            {description && (
              <Text c="dimmed" mt={4} component="div">
                {description}
              </Text>
            )}
          </div>
          {actions && <Group gap="xs">{actions}</Group>}
        </Group>
      </div>
      {children}
    </Stack>
  );
}

/** A titled panel on a page. */
export function Section({ title, description, actions, children }: HeadingProps): ReactNode {
  return (
    <Card component="section" aria-label={title}>
      <Stack gap="md">
        <Group justify="space-between" align="flex-start" gap="sm">
          <div className={classes.heading}>
            <Title order={2}>{title}</Title>
            {description && (
              <Text c="dimmed" mt={2} component="div">
                {description}
              </Text>
            )}
          </div>
          {actions && <Group gap="xs">{actions}</Group>}
        </Group>
        {children}
      </Stack>
    </Card>
  );
}
