import { randomUUID } from "node:crypto";
import { z } from "zod";
import {
  Check,
  checkAgentAccess,
  DateTime,
  Field,
  ID,
  InputType,
  invalid,
  line,
  newSecret,
  OPTIONAL,
  ApiError,
  type RequestContext,
  Scope,
  scopesOpenTo,
} from "../../../schema";
import { MutationInput, write } from "../receipts/write";
import { ApiKey, KeyKind } from "./key";

@InputType("A new key.")
export class CreateApiKeyInput extends MutationInput {
  @Field(() => KeyKind, "Whom it acts for.")
  kind!: KeyKind;

  @Field(() => [Scope], "What it may be used for: one scope or more, of those that its issuer has.")
  @Check(
    z
      .array(z.string())
      .min(1, "must name a scope")
      .transform((scopes) => [...new Set(scopes)]),
  )
  scopes!: Scope[];

  @Field(() => String, "What it is for.", OPTIONAL)
  @Check(line(100))
  name?: string | null;

  @Field(() => ID, "The agent. Given exactly when `kind` is AGENT.", OPTIONAL)
  agentId?: string | null;

  @Field(() => DateTime, "When it stops working.", OPTIONAL)
  @Check(z.date().refine((date) => date.getTime() > Date.now(), "must be in the future"))
  expiresAt?: Date | null;
}

/** The secret is null on a replay, since it is stored nowhere. */
export async function issueKey(
  ctx: RequestContext,
  input: CreateApiKeyInput,
): Promise<{ keyId: string; secret: string | null; receiptId: string | null }> {
  const { kind, scopes, name = null, agentId = null, expiresAt = null } = input;
  if ((kind === "agent") !== (agentId !== null)) {
    throw invalid({ path: "agentId", message: "is given exactly when the key is an agent key" });
  }
  // Not a directive, which would run first and look for an agent that a personal key has no use for.
  if (agentId !== null) await checkAgentAccess(ctx, "change_settings", "id", agentId);
  const grantable = scopesOpenTo(ctx.caller.role ?? "member").filter(
    (scope) => kind === "personal" || scope.startsWith("sessions:"),
  );
  const beyond = scopes.find((scope) => !grantable.includes(scope));
  if (beyond) throw new ApiError("SCOPE_NOT_GRANTABLE", `You cannot give this key the scope ${beyond}.`);

  const id = randomUUID();
  const { secret, hash } = newSecret("key");
  const { workspaceId, principalId } = ctx.caller;
  const detail = { kind, scopes, name, agentId, expiresAt };
  const written = await write(ctx, { operation: "create_api_key", input, detail }, async (tx, receipt) => {
    await tx.repository(ApiKey).insert({
      ...detail,
      id,
      workspaceId,
      createdBy: principalId,
      secretHash: hash,
    });
    receipt.target = { kind: "api_key", id, agentId };
    return { keyId: id };
  });
  return { ...written, secret: written.keyId === id ? secret : null };
}
