import type { ReactNode } from "react";
import { Page } from "../ui";
import { KeyList } from "./key-list";
import { NewKeyButton } from "./new-key";

export default function KeysScreen(): ReactNode {
  return (
    <Page
      title="API keys"
      description="A personal key acts as you, within its scopes. An agent's keys are on its own page, under Credentials."
      actions={<NewKeyButton />}
    >
      <KeyList />
    </Page>
  );
}
