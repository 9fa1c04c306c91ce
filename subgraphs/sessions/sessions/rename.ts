import {
  ApiError,
  Check,
  Ctx,
  Field,
  ID,
  Input,
  InputType,
  Mutation,
  type RequestContext,
  Resolver,
  Scoped,
  SessionAccess,
} from "../../../schema";
import { maskForCaller, MutationInput, write, Written } from "../../access-control";
import { lockSession } from "./locked-session";
import { Session } from "./session";
import { sessionTitle } from "./title";

@InputType("A session's new title.")
class RenameSessionInput extends MutationInput {
  @Field(() => ID, "The session.")
  sessionId!: string;

  @Field(() => String, "Its title.")
  @Check(sessionTitle)
  title!: string;
}

@Resolver()
export class RenameResolver {
  @Mutation(() => Written, "Gives a session another title. The audit log records that, and not the title.")
  @Scoped("sessions:write")
  @SessionAccess("share", { id: "input.sessionId" })
  async renameSession(
    @Input(() => RenameSessionInput) input: RenameSessionInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Written> {
    const { sessionId } = input;
    const title = await maskForCaller(ctx, input.title);
    const change = {
      operation: "rename_session",
      target: { sessionId },
      input,
      detail: {},
      concurrent: true,
    } as const;
    return write(ctx, change, async (tx, receipt) => {
      const { row } = await lockSession(tx, { workspaceId: ctx.caller.workspaceId, sessionId });
      if (row.erasedAt) throw new ApiError("SESSION_CLOSED", "The session has been erased.");
      receipt.unchanged = title === row.title;
      await tx.repository(Session).update(row.id, { title });
      return {};
    });
  }
}
