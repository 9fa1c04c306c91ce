import { ActionIcon, Badge, Button, Drawer, Group, Title, Tooltip } from "@mantine/core";
import { useThrottledCallback } from "@mantine/hooks";
import { ChevronLeft, PanelRight, Share2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useParams } from "react-router";
import { useGraph } from "../api/hooks";
import { Safe } from "../ui/safe-text";
import { Loaded, NotFound } from "../ui/states";
import { useTabTitle } from "../ui/tab-title";
import { Composer } from "./composer";
import { Controls } from "./controls";
import { Details } from "./details";
import { RenameButton } from "./rename";
import { type Session, SessionQuery } from "./session";
import classes from "./sessions.module.css";
import { ShareDialog } from "./share-dialog";
import { StatusBadge } from "./status-badge";
import { Thread } from "./thread/thread";

function SessionView({ session, onChange }: { session: Session; onChange: () => void }): ReactNode {
  const [dialog, setDialog] = useState<"share" | "details" | null>(null);
  const close = (): void => setDialog(null);
  useTabTitle(session.title);
  return (
    <div className={classes.session}>
      <div className={classes.top}>
        <Group gap="xs" wrap="nowrap" flex="1 1 280px" miw={0}>
          <ActionIcon component={Link} to="/sessions" variant="subtle" color="gray" aria-label="All sessions">
            <ChevronLeft />
          </ActionIcon>
          <Title order={1} size="h2" lineClamp={1}>
            <Safe>{session.title}</Safe>
          </Title>
          {session.viewerCanShare && !session.erasedAt && <RenameButton session={session} />}
          <StatusBadge {...session} />
          {session.overseen && (
            <Tooltip label="Owners and admins see this session whatever its share, and only they can erase it.">
              <Badge color="gray" flex="none" tabIndex={0}>
                Overseen
              </Badge>
            </Tooltip>
          )}
          {session.isolation === "DIRECT" && (
            <Tooltip label="There is no sandbox, so its tools run directly on the server.">
              <Badge color="red" flex="none" tabIndex={0}>
                Not isolated
              </Badge>
            </Tooltip>
          )}
        </Group>
        <Group gap={6}>
          <Controls session={session} />
          <Button variant="default" size="xs" leftSection={<Share2 />} onClick={() => setDialog("share")}>
            Share
          </Button>
          <ActionIcon
            variant="default"
            size={30}
            hiddenFrom="lg"
            aria-label="Details"
            onClick={() => setDialog("details")}
          >
            <PanelRight />
          </ActionIcon>
        </Group>
      </div>
      <div className={classes.conversation}>
        <Thread key={session.erasedAt} session={session} onChange={onChange} />
        <Composer session={session} />
      </div>
      <aside className={classes.details} aria-label="Details">
        <Details session={session} />
      </aside>
      <Drawer opened={dialog === "details"} onClose={close} title="Details" position="right" size="xs">
        <Details session={session} />
      </Drawer>
      {dialog === "share" && <ShareDialog session={session} onClose={close} />}
    </div>
  );
}

export default function SessionPage(): ReactNode {
  const { id = "" } = useParams();

  const query = useGraph(SessionQuery, { id });
  const reread = useThrottledCallback(() => void query.refetch(), 300);
  return (
    <Loaded query={query} page>
      {({ session }) =>
        session ? (
          <SessionView key={session.id} session={session} onChange={reread} />
        ) : (
          <NotFound what="session" />
        )
      }
    </Loaded>
  );
}
