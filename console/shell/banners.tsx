import { Loader } from "@mantine/core";
import type { ReactNode } from "react";
import { useConnection } from "../api/live";
import classes from "./shell.module.css";

/** It floats over the page, so that nothing moves under the pointer when it comes and goes. */
export function Banners(): ReactNode {
  const connection = useConnection();
  return (
    <div className={classes.banners} role="status">
      {connection === "lost" && (
        <div className={classes.banner} data-tone="warning">
          <Loader size={12} color="currentColor" />
          Connection lost. Reconnecting…
        </div>
      )}
    </div>
  );
}
