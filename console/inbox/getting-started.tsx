import { Button, Card, Stack, Text, Title } from "@mantine/core";
import { Play } from "lucide-react";
import { type PropsWithChildren, type ReactNode, useState } from "react";
import { Link } from "react-router";
import { ConnectClaudeCode } from "../sessions/connect-claude-code";
import { sampleSession } from "../sessions/sample";
import { useStartSession } from "../sessions/use-start-session";
import { useViewer } from "../shell/viewer";
import classes from "./inbox.module.css";

function Step({ title, text, children }: PropsWithChildren<{ title: string; text: string }>): ReactNode {
  return (
    <li className={classes.step}>
      <Stack gap="sm">
        <div>
          <Title order={2} lh="24px">
            {title}
          </Title>
          <Text c="dimmed" mt={2}>
            {text}
          </Text>
        </div>
        <div>{children}</div>
      </Stack>
    </li>
  );
}

export function GettingStarted({ hasTried }: { hasTried: boolean }): ReactNode {
  const start = useStartSession();
  const [input] = useState(sampleSession);
  return (
    <Card component="ol" padding={0} className={classes.steps} aria-label="Getting started">
      <Step
        title="Approve your first call"
        text="A scripted agent works on a sample project, and stops at each risky step. It needs no API key."
      >
        <Button
          variant={hasTried ? "default" : "filled"}
          leftSection={<Play />}
          loading={start.isPending}
          onClick={() => start.mutate({ input })}
        >
          Run the sample agent
        </Button>
      </Step>
      <Step
        title="Connect Claude Code"
        text="Run these on your own machine. Routine calls go straight through, and risky ones wait here."
      >
        <ConnectClaudeCode />
      </Step>
      {useViewer().can("member.manage") && (
        <Step
          title="Bring your team"
          text="Give each agent a responsible team, so that the right people answer for it."
        >
          <Button component={Link} to="/members" variant="default">
            Invite people
          </Button>
        </Step>
      )}
    </Card>
  );
}
