import { isDeepStrictEqual } from "node:util";
import { RE2JS } from "re2js";
import { z } from "zod";
import {
  between,
  Check,
  Ctx,
  Field,
  FieldResolver,
  Input,
  InputType,
  Int,
  invalid,
  line,
  Mutation,
  OPTIONAL,
  type RequestContext,
  Resolver,
  Root,
  Scoped,
  WorkspaceRole,
} from "../../../schema";
import { write } from "../receipts/write";
import { SettingsInput, WorkspacePayload } from "../workspaces/change-settings";
import { loadWorkspace, Workspace } from "../workspaces/workspace";
import { DataPolicy } from "./data-policy";

const MAX_PATTERNS = 20;
const MAX_PATTERN_LENGTH = 200;
const MAX_RETENTION_DAYS = 36_500;

const pattern = line(MAX_PATTERN_LENGTH).superRefine((source, context) => {
  if (source.length > MAX_PATTERN_LENGTH) return;
  try {
    if (RE2JS.compile(source).matches("")) context.addIssue("must not match empty text");
  } catch (error) {
    context.addIssue(`is not a pattern that RE2 takes: ${(error as Error).message}`);
  }
});

@InputType("What to mask. What is left out stays as it is.")
class RedactInput {
  @Field(() => Boolean, "Keys, tokens and passwords.", OPTIONAL)
  credentials?: boolean | null;

  @Field(() => Boolean, "Numbers of payment cards.", OPTIONAL)
  cardNumbers?: boolean | null;

  @Field(
    () => [String],
    `At most ${MAX_PATTERNS} regular expressions in RE2's syntax, in place of those before.`,
    OPTIONAL,
  )
  @Check(
    z.array(z.unknown()).max(MAX_PATTERNS, `must be at most ${MAX_PATTERNS} patterns`).pipe(z.array(pattern)),
  )
  patterns?: string[] | null;
}

@InputType("The parts of the data policy to change. Give at least one.")
class SetDataPolicyInput extends SettingsInput {
  @Field(() => Int, "How long to keep inputs, results and messages. Null keeps them for ever.", OPTIONAL)
  @Check(between(1, MAX_RETENTION_DAYS))
  retentionDays?: number | null;

  @Field(() => Boolean, "Whether to store the results of calls.", OPTIONAL)
  recordResults?: boolean | null;

  @Field(() => RedactInput, "What to mask.", OPTIONAL)
  redact?: RedactInput | null;
}

function changed(
  before: DataPolicy,
  { retentionDays, recordResults, redact }: Partial<SetDataPolicyInput>,
): DataPolicy {
  return {
    retentionDays: retentionDays === undefined ? before.retentionDays : retentionDays,
    recordResults: recordResults ?? before.recordResults,
    redact: {
      credentials: redact?.credentials ?? before.redact.credentials,
      cardNumbers: redact?.cardNumbers ?? before.redact.cardNumbers,
      patterns: redact?.patterns ?? before.redact.patterns,
    },
  };
}

@Resolver(() => Workspace)
export class DataPolicyResolver {
  @FieldResolver(() => DataPolicy, "What it keeps of its sessions.")
  @WorkspaceRole("member")
  dataPolicy(@Root() workspace: Workspace): DataPolicy {
    return workspace;
  }

  @Mutation(
    () => WorkspacePayload,
    "Changes the data policy. Retention holds for what is stored already, and the rest for what arrives.",
  )
  @Scoped("workspace:manage")
  @WorkspaceRole("admin", { id: "input.workspaceId" })
  async setDataPolicy(
    @Input(() => SetDataPolicyInput) input: SetDataPolicyInput,
    @Ctx() ctx: RequestContext,
  ): Promise<WorkspacePayload> {
    if (input.retentionDays === undefined && (input.recordResults ?? input.redact ?? null) === null)
      throw invalid({ path: "", message: "Give at least one setting to change." });
    const id = ctx.caller.workspaceId;
    const change = {
      operation: "set_data_policy",
      target: { kind: "workspace", id },
      input,
      detail: {},
    } as const;
    const { receiptId } = await write(ctx, change, async (tx, receipt) => {
      const before = await tx.repository(Workspace).findOneByOrFail({ id });
      const after = changed(before, input);
      receipt.unchanged = isDeepStrictEqual(after, changed(before, {}));
      await tx.repository(Workspace).update(id, after);
      // A pattern may spell out the very secret that it hides, and the audit log is for ever.
      const { patterns, ...masks } = after.redact;
      const { retentionDays, recordResults } = after;
      receipt.detail = { retentionDays, recordResults, ...masks, patternCount: patterns.length };
      return {};
    });
    return { receiptId, workspace: await loadWorkspace(ctx) };
  }
}
