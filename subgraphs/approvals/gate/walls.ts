import { Field, Int, ObjectType, type RequestContext } from "../../../schema";
import { sql } from "../../../store";
import type { SessionTerms } from "../../agents";
import type { Call } from "../calls/call";

@ObjectType("What the profile and the team's rules open in a confined command's walls.")
export class WallOpenings {
  @Field(() => [Int], "Ports of the host's loopback.") hostPorts!: number[];
  @Field(() => [String], "Variables to pass although they look like credentials.") variables!: string[];
  @Field(() => [String], "Folders to read. One may start with `~/`.") readFolders!: string[];
  @Field(() => [String], "Folders to read and write.") writeFolders!: string[];
}

export async function openingsFor({ store }: RequestContext, call: Call): Promise<WallOpenings> {
  const { terms } = await store.one<{ terms: SessionTerms }>(
    sql`SELECT terms FROM sessions WHERE id = ${call.sessionId}`,
  );
  const { hostPorts = [], variables = [] } = terms.attached ?? {};
  const { read: readFolders = [], write: writeFolders = [] } = call.rules.team?.folders ?? {};
  return { hostPorts, variables, readFolders, writeFolders };
}
