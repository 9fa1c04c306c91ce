import { PasswordInput } from "@mantine/core";
import type { ReactNode } from "react";
import { type ApiError, fieldError } from "../api/errors";

export function NewPassword({ error }: { error: ApiError | null }): ReactNode {
  return (
    <PasswordInput
      name="password"
      label="Password"
      description="12 characters or more."
      autoComplete="new-password"
      required
      error={fieldError(error, "password")}
    />
  );
}
