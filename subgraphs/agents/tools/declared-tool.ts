import { Column, Entity, In, PrimaryColumn } from "typeorm";
import type * as policy from "../../../policy";
import { enumType, Field, Int, ObjectType, OPTIONAL, rowLoader } from "../../../schema";

export type Operation = policy.Operation;
export const Operation = enumType<Operation>("Operation", "What a tool does.", {
  read: "It only reads, and runs without asking.",
  create: "It makes something, and asks.",
  update: "It changes something, and asks.",
  delete: "It removes something, and asks.",
});

@Entity("declared_tools")
@ObjectType("What an owner or admin has said of a tool that is not built in.")
export class DeclaredTool {
  @PrimaryColumn("uuid")
  workspaceId!: string;

  @PrimaryColumn("text")
  @Field(() => String, "The name by which it is called: `mcp__SERVER__TOOL`, or a function's own.")
  name!: string;

  @Column("text")
  @Field(() => Operation, "What it does.")
  operation!: Operation;

  @Column("text", { nullable: true })
  @Field(() => String, "Its requests' summary, with parameters in braces: `Create task '{title}'`.", OPTIONAL)
  summaryTemplate!: string | null;

  @Column("text", { nullable: true })
  @Field(() => String, "A JSON Pointer to the http(s) address, in its result, of what it made.", OPTIONAL)
  linkPath!: string | null;

  @Column("integer")
  @Field(() => Int, "How many different people must approve a call. Above 1, even a read asks.")
  approvals!: number;
}

export const loadDeclaredTool = rowLoader<DeclaredTool>(
  "name",
  (names, { db, caller }) =>
    db.repository(DeclaredTool).findBy({ name: In(names), workspaceId: caller.workspaceId }),
  "text",
);
