import { originName, scanAddresses } from "../../../policy/team-rules";
import { enumType, Field, ObjectType, OPTIONAL, type ValueOf } from "../../../schema";
import type { Call } from "../calls/call";

export const MAX_ADDRESSES_SHOWN = 50;

const AddressKind = enumType("AddressKind", "A kind of address.", {
  email: "An email address.",
  host: "A web host.",
  iban: "A bank account.",
});
const AddressOrigin = enumType("AddressOrigin", "Where an address came from. It is a hint, and no proof.", {
  request: "The person's own words hold it.",
  tool: "They do not, and an earlier result in the session does.",
  model: "Neither does.",
});

@ObjectType("An address in a call's input.")
export class CallAddress {
  @Field(() => String, "The address, in one spelling.") value!: string;
  @Field(() => AddressKind, "Its kind.") kind!: ValueOf<typeof AddressKind>;
  @Field(() => String, "Its domain. Empty for an IBAN.") domain!: string;
  @Field(() => AddressOrigin, "Where it came from.") origin!: ValueOf<typeof AddressOrigin>;
  @Field(() => String, "The tool in whose result it first appears.", OPTIONAL) tool!: string | null;
  @Field(() => String, "A warning in words, unless the request holds it.", OPTIONAL) hint!: string | null;
}

export function addressesOf({ input, ruleFacts }: Pick<Call, "input" | "ruleFacts">): CallAddress[] {
  const origins = ruleFacts?.origins ?? [];
  const found = origins.length > 0 ? scanAddresses(input).addresses : [];
  // An input that has been masked since may hold others.
  if (found.length !== origins.length) return [];
  const addresses = found.map((address, index): CallAddress => {
    const from = origins[index];
    const tool = typeof from === "object" ? from.tool : null;
    const seen = tool === null ? "" : ` It first appears in the result of \`${tool}\`.`;
    const hint = from === "request" ? null : `${address.value} is not in the request.${seen}`;
    return { ...address, origin: originName(from), tool, hint };
  });
  return (["tool", "model", "request"] as const)
    .flatMap((origin) => addresses.filter((address) => address.origin === origin))
    .slice(0, MAX_ADDRESSES_SHOWN);
}
