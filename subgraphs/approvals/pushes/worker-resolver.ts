import {
  ByCredential,
  Check,
  Ctx,
  Field,
  ID,
  Input,
  InputType,
  Int,
  Mutation,
  notFound,
  OPTIONAL,
  type RequestContext,
  Resolver,
} from "../../../schema";
import { sql } from "../../../store";
import { loadWorkspace } from "../../access-control";
import { CallState, changeSession, heldTurn, type SessionKey } from "../../sessions";
import { findCalls } from "../calls/find-calls";
import { prepareReport, recordResult } from "../calls/record-result";
import { commitHash, FileChange, saveCheckpoint } from "./checkpoint";
import { claimPush, PushClaim } from "./claim-push";

@InputType("Internal: a commit of a checkpoint.")
class CheckpointCommitInput {
  @Field(() => String, "Its hash.") @Check(commitHash) hash!: string;
  @Field(() => String, "Its subject.") subject!: string;
  @Field(() => String, "Its author.") author!: string;
}

@InputType("Internal: a file that a checkpoint changes.")
class CheckpointFileInput {
  @Field(() => String, "Its path.") path!: string;
  @Field(() => FileChange, "What happens to it.") change!: FileChange;
  @Field(() => Int, "Lines added.", OPTIONAL) additions!: number | null;
  @Field(() => Int, "Lines removed.", OPTIONAL) deletions!: number | null;
}

@InputType("Internal: the workspace's HEAD, which the worker has copied out of the agent's reach.")
class SaveCheckpointInput {
  @Field(() => String, "The commit.") @Check(commitHash) gitCommit!: string;
  @Field(() => [CheckpointCommitInput], "The newest commits.") commits!: CheckpointCommitInput[];
  @Field(() => Int, "All the commits' number.") commitCount!: number;
  @Field(() => [CheckpointFileInput], "The first changed files.") files!: CheckpointFileInput[];
  @Field(() => Int, "All the changed files' number.") fileCount!: number;
}

@InputType("Internal: what came of a claimed push.")
class ReportPushInput {
  @Field(() => ID, "The push.") id!: string;
  @Field(() => String, "As the claim gave it.") attempt!: string;
  @Field(() => Boolean, "Whether it failed.") isError!: boolean;
  @Field(() => String, "What happened.") content!: string;
  @Field(() => String, "The commit's address.", OPTIONAL) link?: string | null;
}

@Resolver()
export class PushWorkerResolver {
  @Mutation(() => Int, "Internal: makes a commit the session's latest checkpoint, and gives its revision.")
  @ByCredential("lease_token")
  saveCheckpoint(
    @Input(() => SaveCheckpointInput) input: SaveCheckpointInput,
    @Ctx() ctx: RequestContext,
  ): Promise<number | null> {
    return ctx.store.transaction((tx) =>
      changeSession(tx, ctx.runner, async (session) => {
        await heldTurn(session, ctx.runner);
        saveCheckpoint(session, input);
        return session.row.checkpointRevision;
      }),
    );
  }

  @Mutation(() => PushClaim, "Internal: starts an approved push that belongs to no turn, if any.", OPTIONAL)
  @ByCredential("worker_token")
  claimPush(@Ctx() ctx: RequestContext): Promise<PushClaim | null> {
    return claimPush(ctx.services);
  }

  @Mutation(() => CallState, "Internal: records the result of a claimed push. A repeat changes nothing.")
  @ByCredential("worker_token")
  async reportPush(
    @Input(() => ReportPushInput) input: ReportPushInput,
    @Ctx() ctx: RequestContext,
  ): Promise<CallState> {
    const { store } = ctx;
    const key = await store.first<SessionKey>(
      sql`SELECT workspace_id, session_id FROM pushes WHERE id = ${input.id}`,
    );
    if (!key) throw notFound("push");
    const report = await prepareReport(input, await loadWorkspace(ctx, key.workspaceId), key.workspaceId);
    return store.transaction((tx) =>
      changeSession(tx, key, async (session) => {
        const [call] = await findCalls(session, sql`id = ${input.id} AND turn_id IS NULL`);
        if (!call) throw notFound("push");
        return recordResult(session, call, report).state;
      }),
    );
  }
}
