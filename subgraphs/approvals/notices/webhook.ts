import {
  Check,
  DateTime,
  enumType,
  Field,
  ID,
  InputType,
  line,
  ObjectType,
  OPTIONAL,
  type ValueOf,
} from "../../../schema";
import { MutationInput, Written } from "../../access-control";
import { receiverUrl } from "./address";

export const WebhookKind = enumType("WebhookKind", "What a webhook is sent.", {
  signed: "JSON signed by the Standard Webhooks scheme, when a request opens and when it ends.",
  slack: "A Slack message, when a request opens.",
});
export type WebhookKind = ValueOf<typeof WebhookKind>;

/** Its values are `Receiver` rows. */
@ObjectType("An address that is told of requests. The address is a secret, and cannot be read back.")
export class Webhook {
  @Field(() => ID, "Its id.") id!: string;
  @Field(() => WebhookKind, "What it is sent.") kind!: string;
  @Field(() => String, "What people know it by.") name!: string;
  @Field(() => ID, "The team whose agents it hears of. Null if it is the workspace's.", OPTIONAL)
  teamId!: string | null;
  @Field(() => DateTime, "When it was added.") createdAt!: Date;
}

@InputType("A new webhook.")
export class CreateWebhookInput extends MutationInput {
  @Field(() => WebhookKind, "What it is sent.")
  kind!: WebhookKind;

  @Field(() => String, "What people know it by, such as its channel. Its readers see this.")
  @Check(line(100))
  name!: string;

  @Field(() => String, "Where to post. It is never shown again.")
  @Check(receiverUrl)
  url!: string;

  @Field(
    () => ID,
    "The team that reads it, and whose agents it hears of. Without one, every member counts as a reader.",
    OPTIONAL,
  )
  teamId?: string | null;
}

@InputType("Names a webhook.")
export class WebhookInput extends MutationInput {
  @Field(() => ID, "Its id.")
  webhookId!: string;
}

@ObjectType("A webhook that has just been added.")
export class CreateWebhookPayload extends Written {
  @Field(() => Webhook, "The webhook.")
  webhook!: Webhook;

  @Field(() => String, "The signing secret, shown this once. Null for Slack, and on a replay.", OPTIONAL)
  secret!: string | null;
}
