import { Group, Text } from "@mantine/core";
import type { ReactNode } from "react";

export function Logo({ size = 24 }: { size?: number }): ReactNode {
  return (
    <Group gap={size / 2.6} wrap="nowrap">
      <img src="/favicon.svg" alt="" width={size} height={size} />
      <Text fz={size * 0.66} fw={650} lts="-0.02em" component="span">
        Countersign
      </Text>
    </Group>
  );
}
