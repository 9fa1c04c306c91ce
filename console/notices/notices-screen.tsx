import type { ReactNode } from "react";
import { Page } from "../ui";
import { DeliveryLog } from "./delivery-log";
import { ThisDevice } from "./this-device";
import { Webhooks } from "./webhooks";

export default function NoticesScreen(): ReactNode {
  return (
    <Page title="Notices" description="Hear of a request before it expires." narrow>
      <ThisDevice />
      <Webhooks />
      <DeliveryLog />
    </Page>
  );
}
