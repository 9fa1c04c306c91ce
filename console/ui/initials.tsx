import { Avatar } from "@mantine/core";
import type { ReactNode } from "react";

/** A person's mark. It is decoration, so put their name beside it. */
export function Initials({ name, size = 26 }: { name: string; size?: number }): ReactNode {
  return (
    <Avatar
      name={name}
      size={size}
      color="initials"
      allowedInitialsColors={["brand", "blue", "green", "yellow"]}
      aria-hidden
    />
  );
}
