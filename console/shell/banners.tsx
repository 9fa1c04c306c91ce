import { Loader, Text } from "@mantine/core";
import { OctagonPause } from "lucide-react";
import type { ReactNode } from "react";
import { useConnection } from "../api/live";
import { Safe } from "../ui/safe-text";
import classes from "./shell.module.css";
import { useViewer } from "./viewer";

/** They float over the page, so that nothing moves under the pointer when one comes or goes. */
export function Banners({ shortcutsAreOff }: { shortcutsAreOff: boolean }): ReactNode {
  const connection = useConnection();
  const { haltedAt, haltReason } = useViewer().workspace;
  return (
    <div className={classes.banners} role="status">
      {haltedAt && (
        <div className={classes.banner} data-halted>
          <OctagonPause />
          <Text inherit truncate>
            This workspace is halted{haltReason && <Safe>{`: ${haltReason}`}</Safe>}
          </Text>
        </div>
      )}
      {connection === "lost" && (
        <div className={classes.banner}>
          <Loader size={12} color="var(--mantine-color-yellow-9)" />
          Connection lost. Reconnecting…
        </div>
      )}
      {connection === "polling" && (
        <div className={classes.banner}>No live connection. Checking every few seconds.</div>
      )}
      {shortcutsAreOff && <div className={classes.banner}>Shortcuts are off while you type. Press Esc.</div>}
    </div>
  );
}
