import { Button } from "@mantine/core";
import { TriangleAlert } from "lucide-react";
import { Component, type PropsWithChildren, type ReactNode } from "react";
import { Empty } from "../ui/states";

const PROBE_MS = 2000;

function serverAnswers(): Promise<boolean> {
  return fetch("/healthz", { cache: "no-store" }).then(
    ({ ok }) => ok,
    () => false,
  );
}

/** Catches a screen that fails to draw or to load, as after an upgrade of the server. */
export class CrashBoundary extends Component<PropsWithChildren, { crashed: boolean }> {
  override state = { crashed: false };

  static getDerivedStateFromError(): { crashed: boolean } {
    return { crashed: true };
  }

  private probe?: number;

  /** A browser does not fetch again a script that it failed to get, so after an outage the page is loaded anew. */
  override async componentDidCatch(): Promise<void> {
    if (await serverAnswers()) return;
    this.probe ??= window.setInterval(async () => (await serverAnswers()) && location.reload(), PROBE_MS);
  }

  override componentWillUnmount(): void {
    clearInterval(this.probe);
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
