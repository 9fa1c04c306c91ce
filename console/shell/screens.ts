import {
  Bell,
  Bot,
  ChartColumn,
  Contact,
  Inbox,
  type LucideIcon,
  MessagesSquare,
  Scale,
  ScrollText,
  Search,
  Settings,
  UsersRound,
} from "lucide-react";
import { type ComponentType, lazy } from "react";
// Not lazy, so that nothing typed after its key is lost.
import SearchScreen from "../search/search-screen";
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
 * Work (Inbox, Sessions, Search, Agents), People (Teams, Members), Workspace (Rules, Usage, Audit, Notices, Settings).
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
    path: "/search",
    component: SearchScreen,
    link: { label: "Search", icon: Search, group: "Work" },
  },
  {
    path: "/agents",
    component: lazy(() => import("../agents/agents-screen")),
    link: { label: "Agents", icon: Bot, group: "Work" },
  },
  {
    path: "/teams",
    component: lazy(() => import("../teams/teams-screen")),
    link: { label: "Teams", icon: UsersRound, group: "People" },
  },
  {
    path: "/members",
    component: lazy(() => import("../members/members-screen")),
    needs: "member.manage",
    link: { label: "Members", icon: Contact, group: "People" },
  },
  { path: "/account", component: lazy(() => import("../account/account-screen")) },
  { path: "/device", component: lazy(() => import("../account/device-screen")) },
  { path: "/keys", component: lazy(() => import("../keys/keys-screen")) },
  {
    path: "/rules",
    component: lazy(() => import("../rules/rules-screen")),
    link: { label: "Rules", icon: Scale, group: "Workspace" },
  },
  {
    path: "/usage",
    component: lazy(() => import("../usage/usage-screen")),
    link: { label: "Usage", icon: ChartColumn, group: "Workspace" },
  },
  {
    path: "/audit",
    component: lazy(() => import("../audit/audit-screen")),
    needs: "audit.read",
    link: { label: "Audit", icon: ScrollText, group: "Workspace" },
  },
  {
    path: "/notices",
    component: lazy(() => import("../notices/notices-screen")),
    link: { label: "Notices", icon: Bell, group: "Workspace" },
  },
  {
    path: "/settings",
    component: lazy(() => import("../settings/settings-screen")),
    link: { label: "Settings", icon: Settings, group: "Workspace" },
  },
];
