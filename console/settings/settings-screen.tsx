import type { ReactNode } from "react";
import { Route, Routes } from "react-router";
import { HaltButton, HaltNotice } from "../halt/halt";
import { ProfileEditorPage } from "../profiles/editor-page";
import { ProfileList } from "../profiles/profile-list";
import { ProfilePage } from "../profiles/profile-page";
import { QuestionReport } from "../replay/question-report";
import { useViewer } from "../shell/viewer";
import { DeclaredTools } from "../tools/declared-tools";
import { McpServers } from "../tools/mcp-servers";
import { Page, PageTabs } from "../ui";
import { AgentAccess } from "./agent-access";
import { CredentialLimits } from "./credential-limits";
import { DataPolicy } from "./data-policy";
import { Oversight } from "./oversight";
import { PermissionPolicy } from "./permission-policy";
import { Repositories } from "./repositories";
import { SingleSignOn } from "./single-sign-on";
import { Slack } from "./slack";

function Settings(): ReactNode {
  const { can, workspace } = useViewer();
  const editable = can("workspace.manage");
  return (
    <Page
      narrow
      title="Settings"
      description={
        editable
          ? "The rules of the whole workspace."
          : "The rules of the whole workspace. Owners and admins change them."
      }
      actions={editable && <HaltButton kind="workspace" subject={workspace} />}
    >
      <HaltNotice kind="workspace" subject={workspace} />
      <PageTabs
        base="/settings"
        tabs={[
          { path: "", label: "Permission policy", element: <PermissionPolicy editable={editable} /> },
          { path: "agent-access", label: "Agent access", element: <AgentAccess editable={editable} /> },
          { path: "profiles", label: "Profiles", element: <ProfileList /> },
          { path: "repositories", label: "Repositories", element: <Repositories editable={editable} /> },
          { path: "mcp-servers", label: "MCP servers", element: <McpServers editable={editable} /> },
          { path: "tools", label: "Declared tools", element: <DeclaredTools editable={editable} /> },
          { path: "credentials", label: "Credentials", element: <CredentialLimits editable={editable} /> },
          { path: "data", label: "Data", element: <DataPolicy editable={editable} /> },
          { path: "oversight", label: "Oversight", element: <Oversight editable={editable} /> },
          editable && { path: "single-sign-on", label: "Single sign-on", element: <SingleSignOn /> },
          editable && { path: "slack", label: "Slack", element: <Slack /> },
          editable && { path: "questions", label: "Questions", element: <QuestionReport /> },
        ]}
      />
    </Page>
  );
}

export default function SettingsScreen(): ReactNode {
  return (
    <Routes>
      <Route path="new-profile" element={<ProfileEditorPage source="WORKSPACE" />} />
      <Route path="new-operator-profile" element={<ProfileEditorPage source="OPERATOR" />} />
      <Route path="profiles/:profileId" element={<ProfilePage />} />
      <Route path="profiles/:profileId/edit" element={<ProfileEditorPage />} />
      <Route path="*" element={<Settings />} />
    </Routes>
  );
}
