import { Button, Group, Switch } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Send } from "lucide-react";
import type { ReactNode } from "react";
import { refresh } from "../api/cache";
import { graphql } from "../api/graphql";
import { useUnkeyedChange } from "../api/hooks";
import { request } from "../api/request";
import { Hint, Loaded, Section } from "../ui";
import { currentSubscription, pushObstacle, subscribe } from "./browser-push";

const WebPush = graphql(`
  query WebPush {
    webPush {
      publicKey
      subscribed
    }
  }
`);

const Subscribe = graphql(`
  mutation SubscribeWebPush($input: SubscribeWebPushInput!) {
    subscribeWebPush(input: $input) {
      receiptId
    }
  }
`);

const Unsubscribe = graphql(`
  mutation UnsubscribeWebPush {
    unsubscribeWebPush {
      receiptId
    }
  }
`);

const Test = graphql(`
  mutation TestWebPush {
    testWebPush {
      receiptId
    }
  }
`);

interface PushState {
  publicKey: string;
  on: boolean;
}

/** Either side can drop a subscription without telling the other, so it is on only if both hold it. */
async function readState(): Promise<PushState> {
  const [{ webPush }, subscription] = await Promise.all([request(WebPush, {}), currentSubscription()]);
  return { publicKey: webPush.publicKey, on: webPush.subscribed && subscription !== null };
}

async function flip({ publicKey, on }: PushState): Promise<void> {
  if (on) {
    await request(Unsubscribe, {});
    await (await currentSubscription())?.unsubscribe();
  } else {
    await request(Subscribe, { input: await subscribe(publicKey) });
  }
}

function PushSwitch(): ReactNode {
  const query = useQuery({ queryKey: ["web push"], queryFn: readState });
  const change = useMutation({ mutationFn: flip, onSettled: refresh });
  const test = useUnkeyedChange(Test, { done: "Test notice sent" });
  return (
    <Loaded query={query}>
      {(state) => (
        <>
          <Group justify="space-between" gap="sm" mih={36}>
            <Switch
              label="Notify me on this device"
              checked={change.isPending ? !change.variables.on : state.on}
              onChange={() => change.isPending || change.mutate(state)}
            />
            {state.on && (
              <Button
                variant="default"
                leftSection={<Send />}
                loading={test.isPending}
                onClick={() => test.mutate({})}
              >
                Send a test
              </Button>
            )}
          </Group>
          {change.error && <Hint warning>{change.error.message}</Hint>}
        </>
      )}
    </Loaded>
  );
}

export function ThisDevice(): ReactNode {
  const obstacle = pushObstacle();
  return (
    <Section
      title="This device"
      description="A notification for each request that you may answer, even with the console closed, until you log out."
    >
      {obstacle ? <Hint>{obstacle}</Hint> : <PushSwitch />}
    </Section>
  );
}
