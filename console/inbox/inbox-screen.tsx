import type { ReactNode } from "react";
import { Page } from "../ui";

export default function InboxScreen(): ReactNode {
  return <Page title="Inbox">{null}</Page>;
}
