import { Column, Entity, In, PrimaryGeneratedColumn } from "typeorm";
import { z } from "zod";
import { DateTime, Field, ID, line, ObjectType, OPTIONAL, Role, rowLoader, Shareable } from "../../../schema";

/** With capitals or spaces around it, an address is the same person's. */
export const emailAddress = z
  .string()
  .trim()
  // In lower case, the signs for ohm, kelvin and ångström are letters, which could spell someone else's address.
  .refine((address) => !/[\u2126\u212a\u212b]/.test(address), "must be an email address")
  .toLowerCase()
  .max(254)
  .regex(z.regexes.unicodeEmail, "must be an email address");

export const displayName = line(100);

@ObjectType("A person, by name alone.")
@Shareable()
export class Person {
  @Field(() => ID, "Their id.")
  id!: string;

  @Field(() => String, "Their name.")
  displayName!: string;
}

@Entity("users")
@ObjectType("A member of the workspace.")
export class User {
  @PrimaryGeneratedColumn("uuid")
  @Field(() => ID, "Their id.")
  id!: string;

  @Column("uuid")
  workspaceId!: string;

  @Column("text")
  @Field(() => String, "Their email address, in lower case.")
  email!: string;

  @Column("text")
  @Field(() => String, "Their name.")
  displayName!: string;

  /** Null for someone who joined by single sign-on. */
  @Column("text", { nullable: true })
  passwordHash!: string | null;

  @Column("text")
  @Field(() => Role, "Their role.")
  role!: Role;

  @Column("timestamptz", { nullable: true })
  @Field(() => DateTime, "When they were disabled, if they are.", OPTIONAL)
  disabledAt!: Date | null;

  @Column("timestamptz")
  @Field(() => DateTime, "When they joined.")
  createdAt!: Date;
}

export const loadUser = rowLoader<User>("id", (ids, { db, caller }) =>
  db.repository(User).findBy({ id: In(ids), workspaceId: caller.workspaceId }),
);
