import {
  ApiError,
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
import { MutationInput, write, Written } from "../../access-control";
import { changeSession, hasEnded, markErased } from "../../sessions";
import { NOTES, removeDueTexts } from "./remove-texts";

@InputType("A session to erase.")
class EraseSessionInput extends MutationInput {
  @Field(() => ID, "The session, which must have ended.")
  sessionId!: string;
}

@Resolver()
export class EraseResolver {
  @Mutation(
    () => Written,
    "Removes every text of an ended session, and its hosted workspace, for good. Who allowed which tool stays.",
  )
  @Scoped("sessions:control")
  @SessionAccess("erase", { id: "input.sessionId" })
  async eraseSession(
    @Input(() => EraseSessionInput) input: EraseSessionInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Written> {
    const { sessionId } = input;
    const key = { workspaceId: ctx.caller.workspaceId, sessionId };
    const written = await write(
      ctx,
      { operation: "erase_session", target: { sessionId }, input, detail: {}, concurrent: true },
      (tx, receipt) =>
        changeSession(tx, key, (session) => {
          if (!hasEnded(session.row))
            throw new ApiError(
              "SESSION_NOT_ENDED",
              "The session has not ended. Close it, and then erase it.",
            );
          receipt.unchanged = session.row.erasedAt !== null;
          if (!receipt.unchanged) markErased(session, NOTES.erased);
          return Promise.resolve({});
        }),
    );
    // A transaction for each batch, so that a long session holds no lock for long.
    while (await ctx.store.transaction((tx) => changeSession(tx, key, removeDueTexts)));
    return written;
  }
}
