import { Group, Text, Title } from "@mantine/core";
import type { PropsWithChildren, ReactNode } from "react";
import classes from "./ui.module.css";

/** Stands above a table. The children are its buttons. */
export function ListHeading({
  title,
  description,
  children,
}: PropsWithChildren<{ title: string; description?: string }>): ReactNode {
  return (
    <Group justify="space-between" gap="xs" mb={-6}>
      <div className={classes.heading}>
        <Title order={2}>{title}</Title>
        {description && (
          <Text c="dimmed" mt={2}>
            {description}
          </Text>
        )}
      </div>
      {children}
    </Group>
  );
}
