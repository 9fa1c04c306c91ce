import { Alert } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { Eye } from "lucide-react";
import type { ReactNode } from "react";
import { useViewer } from "./viewer";

const DISMISSED = "oversight-notice-dismissed";

/** For the login pages: each login is told anew. */
export function resetOversightNotice(): void {
  localStorage.removeItem(DISMISSED);
}

export function OversightNotice(): ReactNode {
  const { oversight } = useViewer().workspace;
  const [dismissed, setDismissed] = useLocalStorage({
    key: DISMISSED,
    defaultValue: false,
    getInitialValueInEffect: false,
  });
  if (!oversight || dismissed) return null;
  return (
    <Alert
      role="note"
      title="Oversight is on"
      icon={<Eye />}
      m="md"
      withCloseButton
      closeButtonLabel="Dismiss"
      onClose={() => setDismissed(true)}
    >
      This workspace's owners and admins see every session that you start, private ones too, and only they can
      erase it.
    </Alert>
  );
}
