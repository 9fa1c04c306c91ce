import { Bell, Inbox, type LucideIcon, MessagesSquare } from "lucide-react";
import { type ComponentType, lazy } from "react";
import type { Action } from "./viewer";

export interface Screen {
  /** The screen gets this address and all below it, and may hold `<Routes>` of its own. */
  path: string;
  component: ComponentType;
  /** Without this action the screen is absent. */
  needs?: Action;
  link?: { label: string; icon: LucideIcon; group: "Work" | "People" | "Workspace" };
}

/**
 * Every screen behind the login, in the order of the navigation:
 * Work (Inbox, Sessions, Agents), People (Teams, Members), Workspace (Usage, Audit, Notices, Settings).
 * The account menu links to /account and /keys.
 */
export const SCREENS: Screen[] = [
  {
    path: "/inbox",
    component: lazy(() => import("../inbox/inbox-screen")),
    link: { label: "Inbox", icon: Inbox, group: "Work" },
  },
  { path: "/requests", component: lazy(() => import("../requests/request-screen")) },
  {
    path: "/sessions",
    component: lazy(() => import("../sessions/sessions-screen")),
    link: { label: "Sessions", icon: MessagesSquare, group: "Work" },
  },
  {
    path: "/notices",
    component: lazy(() => import("../notices/notices-screen")),
    link: { label: "Notices", icon: Bell, group: "Workspace" },
  },
];
