import { Column, Entity, PrimaryColumn } from "typeorm";
import { z } from "zod";
import { enumType, Field, Int, ObjectType, OPTIONAL, type ValueOf } from "../../../schema";
import { json, sql } from "../../../store";
import type { LockedSession } from "../../sessions";

export const commitHash = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[0-9a-f]{40}$/, "must be a commit's full hash, of 40 hex digits");

export const FileChange = enumType("FileChange", "What a push does to a file.", {
  added: "It is new.",
  modified: "Its content, mode or type differs.",
  deleted: "It is gone.",
  reverted: "It ends as it began, but a commit in between changed it, and that commit is pushed too.",
});
export type FileChange = ValueOf<typeof FileChange>;

@ObjectType("A commit of a push. Its subject and author are the agent's words.")
export class PushedCommit {
  @Field(() => String, "Its hash.") hash!: string;
  @Field(() => String, "The first line of its message.") subject!: string;
  @Field(() => String, "Its author's name.") author!: string;
}

@ObjectType("A file that a push changes.")
export class PushedFile {
  @Field(() => String, "Its path in the repository.") path!: string;
  @Field(() => FileChange, "What happens to it.") change!: FileChange;
  @Field(() => Int, "Lines added. Null for a binary or reverted file.", OPTIONAL) additions!: number | null;
  @Field(() => Int, "Lines removed. Null for a binary or reverted file.", OPTIONAL) deletions!: number | null;
}

/** A workspace's HEAD after a finished call, and what it adds to the commit from which the session started. */
@Entity("checkpoints")
export class Checkpoint {
  @PrimaryColumn("uuid") sessionId!: string;
  @PrimaryColumn("integer") revision!: number;
  @Column("uuid") workspaceId!: string;
  @Column("text") gitCommit!: string;
  @Column("integer") commitCount!: number;
  @Column("json") commits!: PushedCommit[];
  @Column("integer") fileCount!: number;
  @Column("json") files!: PushedFile[];
}

export function latestCheckpoint({ tx, row }: LockedSession): Promise<Checkpoint | null> {
  return tx.repository(Checkpoint).findOneBy({ sessionId: row.id, revision: row.checkpointRevision ?? 0 });
}

/** Saving the latest one again changes nothing. */
export function saveCheckpoint(
  session: LockedSession,
  checkpoint: Omit<Checkpoint, "sessionId" | "revision" | "workspaceId">,
): void {
  const { tx, row } = session;
  const { gitCommit, commitCount, commits, fileCount, files } = checkpoint;
  if (gitCommit === row.checkpoint) return;
  const revision = (row.checkpointRevision ?? 0) + 1;
  tx.enqueue(sql`
    INSERT INTO checkpoints (session_id, revision, workspace_id, git_commit, commit_count, commits, file_count, files)
    VALUES (${row.id}, ${revision}, ${row.workspaceId}, ${gitCommit}, ${commitCount}, ${json(commits)}, ${fileCount}, ${json(files)})`);
  session.update({ checkpoint: gitCommit, checkpointRevision: revision });
}
