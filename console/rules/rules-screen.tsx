import type { ReactNode } from "react";
import { useViewer } from "../shell/viewer";
import { Loaded, Page, PageTabs } from "../ui";
import { CountsTab } from "./counts-tab";
import { RulesEditor, RulesReader } from "./file-tab";
import { RevisionsTab } from "./revisions-tab";
import { useRulesInForce } from "./rules";

const PURPOSE = "Which calls run, which are refused, and who must approve the rest.";

export default function RulesScreen(): ReactNode {
  const editable = useViewer().can("workspace.manage");
  const File = editable ? RulesEditor : RulesReader;
  return (
    <Page title="Rules" description={editable ? PURPOSE : `${PURPOSE} Owners and admins change them.`}>
      <Loaded query={useRulesInForce()}>
        {({ teamRules: inForce }) => (
          <PageTabs
            base="/rules"
            tabs={[
              { path: "", label: "File", element: <File inForce={inForce} /> },
              editable && { path: "counts", label: "Counts", element: <CountsTab inForce={inForce} /> },
              { path: "revisions", label: "Revisions", element: <RevisionsTab {...{ inForce, editable }} /> },
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}
