import type { Settings } from "../../../schema";

/** The token is in the fragment, which a browser sends to no server and so to no access log. */
export function linkTo(
  { baseUrl }: Settings,
  page: "setup" | "invite" | "reset" | "device",
  token: string,
): string {
  return `${baseUrl}/${page}#${token}`;
}
