import { Button, Card, Center, Stack, Text, Title } from "@mantine/core";
import { type PropsWithChildren, type ReactNode, useEffect } from "react";
import type { ApiError } from "../api/errors";
import { resetOversightNotice } from "../shell/oversight-notice";
import { Logo } from "../ui/logo";
import { ErrorAlert } from "../ui/states";
import { useTabTitle } from "../ui/tab-title";

interface FrameProps extends PropsWithChildren {
  title: string;
  description?: ReactNode;
  footer?: ReactNode;
}

/** The frame of a page that needs no login. */
export function AuthFrame({ title, description, footer, children }: FrameProps): ReactNode {
  useTabTitle(title);
  useEffect(resetOversightNotice, []);
  return (
    <Center component="main" mih="100dvh" p="md" pb="10vh">
      <Stack w="100%" maw={400} gap="lg">
        <Center>
          <Logo size={30} />
        </Center>
        <Card padding="xl" shadow="xs">
          <Title order={1}>{title}</Title>
          {description && (
            <Text c="dimmed" mt={4}>
              {description}
            </Text>
          )}
          {children && <Stack mt="lg">{children}</Stack>}
        </Card>
        {footer && (
          <Text c="dimmed" size="xs" ta="center" px="md">
            {footer}
          </Text>
        )}
      </Stack>
    </Center>
  );
}

interface FormProps extends PropsWithChildren {
  submit: string;
  change: { isPending: boolean; error: ApiError | null };
  fields?: string[];
  /** `field` gives the text of the input with that name. */
  onSubmit: (field: (name: string) => string) => void;
}

export function AuthForm({ submit, change, fields, onSubmit, children }: FormProps): ReactNode {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        const values = new FormData(event.currentTarget);
        onSubmit((name) => String(values.get(name) ?? ""));
      }}
    >
      <Stack>
        {children}
        <ErrorAlert error={change.error} fields={fields} />
        <Button type="submit" loading={change.isPending} mt={4}>
          {submit}
        </Button>
      </Stack>
    </form>
  );
}
