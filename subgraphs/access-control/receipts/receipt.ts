import { Column, Entity, PrimaryColumn } from "typeorm";
import {
  Actor,
  DateTime,
  enumType,
  ErrorCode,
  Field,
  ID,
  JSONObject,
  ObjectType,
  OPTIONAL,
  type ValueOf,
} from "../../../schema";

export const ReceiptStatus = enumType("ReceiptStatus", "How far a change has got.", {
  accepted: "It is recorded, and its work is still under way.",
  succeeded: "It is done.",
  failed: "It was refused, or its work failed.",
  unknown: "Its work began, and its outcome is not known.",
});
export type ReceiptStatus = ValueOf<typeof ReceiptStatus>;

@ObjectType("Why a change failed.")
export class ReceiptError {
  @Field(() => ErrorCode, "What kind of failure it was.")
  code!: ErrorCode;

  @Field(() => String, "The cause, in plain words.")
  message!: string;
}

@Entity("receipts")
@ObjectType("The record of one change by a person or key.")
export class Receipt {
  @PrimaryColumn("uuid")
  @Field(() => ID, "Its id.")
  id!: string;

  @Column("text")
  @Field(() => String, "What was done, such as `create_session`.")
  operation!: string;

  @Column("jsonb")
  @Field(() => JSONObject, "What it was done to, spelled as on /v1.", { name: "targetRef" })
  target!: object;

  @Column("jsonb")
  @Field(() => Actor, "Who did it.")
  actor!: Actor;

  @Column("text")
  @Field(() => ReceiptStatus, "How far it has got.")
  status!: ReceiptStatus;

  @Column("json", { nullable: true })
  result!: object | null;

  @Column("jsonb", { nullable: true })
  @Field(() => ReceiptError, "Why it failed.", OPTIONAL)
  error!: ReceiptError | null;

  @Column("bytea", { nullable: true })
  inputDigest!: Buffer | null;

  @Column("timestamptz")
  @Field(() => DateTime, "When it was made.")
  createdAt!: Date;

  @Column("timestamptz")
  @Field(() => DateTime, "When its status last changed.")
  updatedAt!: Date;
}
