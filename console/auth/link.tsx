import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { Link, useLocation } from "react-router";
import { type ApiError, isOutage } from "../api/errors";
import { Failure, Loading } from "../ui/states";
import { AuthFrame } from "./auth-frame";

/** A link carries its token after the #, which a browser sends to no server and no log. */
export function useLinkToken(): string {
  return useLocation().hash.slice(1).trim();
}

/** Opens the console as whoever has just logged in, and drops the token from the history. */
export function enter(): void {
  location.replace("/inbox");
}

interface UncheckedProps {
  title: string;
  query: { error: ApiError | null; refetch: () => unknown };
  /** What to do when the link is no good. */
  advice: string;
}

/** Stands in for a form while its link is being checked, or when the server has refused it. */
export function UncheckedLink({ title, query: { error, refetch }, advice }: UncheckedProps): ReactNode {
  if (!error || isOutage(error)) {
    return (
      <AuthFrame title={title}>{error ? <Failure error={error} retry={refetch} /> : <Loading />}</AuthFrame>
    );
  }
  return (
    <AuthFrame title="This link no longer works" description={advice}>
      <Button component={Link} to="/login" variant="default">
        Go to login
      </Button>
    </AuthFrame>
  );
}
