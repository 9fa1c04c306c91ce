import {
  Actor,
  Ctx,
  DateTime,
  Field,
  FieldResolver,
  ID,
  Input,
  InputType,
  listLoader,
  Mutation,
  notFound,
  ObjectType,
  type RequestContext,
  Resolver,
  Root,
  Scoped,
  SessionAccess,
} from "../../../schema";
import { sql, uuidOrNull } from "../../../store";
import { MutationInput, write, Written } from "../../access-control";
import { changeSession } from "../../sessions";
import { SessionReference } from "../requests/request";

@ObjectType("A call that someone allowed for the rest of its session.")
class RememberedCall {
  @Field(() => ID, "Its id.") id!: string;
  @Field(() => ID, "The request whose approval it came with.") requestId!: string;
  @Field(() => String, "The tool.") tool!: string;
  @Field(() => String, "That request's summary.") summary!: string;
  @Field(() => Actor, "Who allowed it.") rememberedBy!: Actor;
  @Field(() => DateTime, "When.") createdAt!: Date;
  sessionId!: string;
}

@InputType("A remembered call to revoke.")
class ForgetCallInput extends MutationInput {
  @Field(() => ID, "Its session.") sessionId!: string;
  @Field(() => ID, "The remembered call.") rememberedId!: string;
}

const loadRemembered = listLoader<RememberedCall>(
  "sessionId",
  (ids) => sql`
    SELECT remembered.*, calls.id AS request_id, calls.tool, calls.summary
    FROM remembered_calls remembered JOIN calls ON calls.id = remembered.call_id
    WHERE remembered.session_id = ANY(${ids}) ORDER BY remembered.created_at`,
);

@Resolver(() => SessionReference)
export class RememberResolver {
  @FieldResolver(() => [RememberedCall], "The calls that are allowed for the rest of it, oldest first.")
  rememberedCalls(@Root() { id }: SessionReference, @Ctx() ctx: RequestContext): Promise<RememberedCall[]> {
    return loadRemembered(ctx, id);
  }

  @Mutation(() => Written, "Revokes a remembered call, so that it asks again.")
  @Scoped("sessions:approve")
  @SessionAccess("answer", { id: "input.sessionId" })
  forgetCall(
    @Input(() => ForgetCallInput) input: ForgetCallInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Written> {
    const { sessionId, rememberedId } = input;
    return write(
      ctx,
      { operation: "forget_call", target: { sessionId }, input, detail: {}, concurrent: true },
      (tx, receipt) =>
        changeSession(tx, { workspaceId: ctx.caller.workspaceId, sessionId }, async () => {
          const forgotten = await tx.first<{ requestId: string }>(sql`
          DELETE FROM remembered_calls WHERE id = ${uuidOrNull(rememberedId)} AND session_id = ${sessionId} RETURNING call_id AS request_id`);
          if (!forgotten) throw notFound("remembered call");
          receipt.target = { sessionId, ...forgotten };
          return forgotten;
        }),
    );
  }
}
