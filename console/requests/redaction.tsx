import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Schema } from "../api/graphql";

const NOTES: Record<Schema<"Redaction">, string> = {
  MASKED: "Secrets in these parameters were masked when the call ended.",
  EXPIRED: "The parameters were removed at the end of their retention.",
  ERASED: "The parameters were erased with their session.",
};

export function RedactionNote({ redaction }: { redaction: Schema<"Redaction"> | null }): ReactNode {
  return (
    redaction && (
      <Text size="xs" c="dimmed">
        {NOTES[redaction]}
      </Text>
    )
  );
}
