import { Alert, Anchor, Code, Group, Text } from "@mantine/core";
import { Info, TriangleAlert } from "lucide-react";
import type { PropsWithChildren, ReactNode } from "react";
import { Link } from "react-router";
import { Initials } from "./initials";
import { Safe } from "./safe-text";

interface NamedProps {
  name: string;
  /** A second, quieter line. */
  detail?: string | null;
  to?: string;
  badge?: ReactNode;
  /** Puts initials before it. */
  person?: boolean;
}

/** What a row is about. */
export function Named({ name, detail, to, badge, person }: NamedProps): ReactNode {
  return (
    <Group gap="sm" wrap="nowrap">
      {person && <Initials name={name} size={32} />}
      <div>
        <Group gap="2px 8px" fw={560}>
          {to ? (
            <Anchor component={Link} to={to} c="inherit">
              <Safe>{name}</Safe>
            </Anchor>
          ) : (
            <Safe>{name}</Safe>
          )}
          {badge}
        </Group>
        {detail && (
          <Text size="xs" c="dimmed" lineClamp={2}>
            <Safe>{detail.replace(/\s*\n\s*/g, " ")}</Safe>
          </Text>
        )}
      </div>
    </Group>
  );
}

export function Muted({ children }: PropsWithChildren): ReactNode {
  return (
    <Text span inherit c="dimmed">
      {children}
    </Text>
  );
}

/** Names of tools, commands or credentials. */
export function Chips({ names, none = "None" }: { names: readonly string[]; none?: string }): ReactNode {
  if (names.length === 0) return <Muted>{none}</Muted>;
  return (
    <Group gap={4}>
      {names.map((name) => (
        <Code key={name}>
          <Safe>{name}</Safe>
        </Code>
      ))}
    </Group>
  );
}

/** Something to know before going on. */
export function Hint({ warning, children }: PropsWithChildren<{ warning?: boolean }>): ReactNode {
  return (
    <Alert
      color={warning ? "yellow" : "blue"}
      icon={warning ? <TriangleAlert /> : <Info />}
      p="sm"
      role="note"
    >
      {children}
    </Alert>
  );
}
