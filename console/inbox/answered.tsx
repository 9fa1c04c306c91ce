import { Anchor, Card, Group, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useRequest } from "../requests/request";
import { StateBadge } from "../requests/state-badge";
import { Summary } from "../requests/summary";
import classes from "./inbox.module.css";

function AnsweredRow({ id }: { id: string }): ReactNode {
  const { data: request } = useRequest(id);
  if (!request) return null;
  return (
    <Group component="li" wrap="nowrap" justify="space-between" className={classes.row}>
      <Text truncate>
        <Anchor component={Link} to={`/requests/${id}`} c="inherit" td="none">
          <Summary>{request.summary}</Summary>
        </Anchor>
      </Text>
      <StateBadge {...request} />
    </Group>
  );
}

export function Answered({ ids }: { ids: string[] }): ReactNode {
  return (
    <Stack gap="xs" component="section" aria-labelledby="settled" className={classes.answered}>
      <Title order={2} size="h3" c="dimmed" id="settled">
        Recently settled
      </Title>
      <Card padding={0} component="ul" m={0}>
        {ids.map((id) => (
          <AnsweredRow key={id} id={id} />
        ))}
      </Card>
    </Stack>
  );
}
