import { Button } from "@mantine/core";
import { TriangleAlert } from "lucide-react";
import { Component, type PropsWithChildren, type ReactNode } from "react";
import { Empty } from "../ui/states";

/** Catches a screen that fails to draw or to load, as after an upgrade of the server. */
export class CrashBoundary extends Component<PropsWithChildren, { crashed: boolean }> {
  override state = { crashed: false };

  static getDerivedStateFromError(): { crashed: boolean } {
    return { crashed: true };
  }

  override render(): ReactNode {
    if (!this.state.crashed) return this.props.children;
    return (
      <Empty
        icon={TriangleAlert}
        title="This page could not be shown"
        action={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        The connection may be down, or the server may have been upgraded.
      </Empty>
    );
  }
}
