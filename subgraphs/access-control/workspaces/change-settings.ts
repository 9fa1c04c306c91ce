import { Field, ID, InputType, invalid, ObjectType, type RequestContext } from "../../../schema";
import { topics } from "../../../store";
import { MutationInput, write, Written } from "../receipts/write";
import { loadWorkspace, Workspace } from "./workspace";
import type { AuditAction } from "../audit/actions";

@InputType("What every change of the workspace's settings carries.")
export class SettingsInput extends MutationInput {
  @Field(() => ID, "The caller's workspace.")
  workspaceId!: string;
}

@ObjectType("A workspace after a change.")
export class WorkspacePayload extends Written {
  @Field(() => Workspace, "The workspace as it is now.")
  workspace!: Workspace;
}

/** Sets those of the named settings that the input gives. */
export async function changeSettings<Name extends keyof Workspace>(
  ctx: RequestContext,
  operation: AuditAction,
  input: SettingsInput & { [Setting in Name]?: Workspace[Setting] | null },
  names: Name[],
): Promise<WorkspacePayload> {
  const given = names.filter((name) => input[name] !== undefined && input[name] !== null);
  if (given.length === 0) throw invalid({ path: "", message: "Give at least one setting to change." });

  const id = ctx.caller.workspaceId;
  // Exclusive, so that nothing starts under the old settings once this has returned.
  const change = {
    operation,
    target: { kind: "workspace", id },
    input,
    detail: {},
  };
  const { receiptId } = await write(ctx, change, async (tx, receipt) => {
    const before = await tx.repository(Workspace).findOneByOrFail({ id });
    const differing = given.filter((name) => !Object.is(input[name], before[name]));
    const changes: object = Object.fromEntries(differing.map((name) => [name, input[name]]));
    receipt.unchanged = differing.length === 0;
    if (!receipt.unchanged) await tx.repository(Workspace).update(id, changes);
    tx.wake(topics.inbox(id));
    return (receipt.detail = changes);
  });
  return { receiptId, workspace: await loadWorkspace(ctx) };
}
