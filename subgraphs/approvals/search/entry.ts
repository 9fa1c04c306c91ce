import { Column, Entity, PrimaryColumn } from "typeorm";

/** What one call is found by. */
@Entity("search_entries")
export class SearchEntry {
  @PrimaryColumn("uuid") callId!: string;
  @Column("uuid") workspaceId!: string;
  @Column("uuid") sessionId!: string;
  @Column("timestamptz") createdAt!: Date;
  /** Null until the sweep has worked them out. */
  @Column("bigint", { array: true, nullable: true }) terms!: number[] | null;
}
