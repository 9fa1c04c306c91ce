import { Column, Entity, In, IsNull, Or, PrimaryColumn } from "typeorm";
import { Field, ObjectType, OPTIONAL } from "../../../schema";
import { type Queryable } from "../../../store";

@Entity("mcp_servers")
@ObjectType("An MCP server that is registered, or whose tools a proxy has reported.")
export class McpServer {
  @PrimaryColumn("uuid")
  workspaceId!: string;

  @PrimaryColumn("text")
  @Field(() => String, "Its name. Its tools are called `mcp__NAME__TOOL`.")
  name!: string;

  @Column("text")
  @Field(
    () => String,
    "Its address. Null if it is not registered, so that no hosted session reaches it.",
    OPTIONAL,
  )
  url!: string | null;

  @Column("text", { nullable: true })
  @Field(
    () => String,
    "The credential that it needs. Only a session whose card names it has the server.",
    OPTIONAL,
  )
  credentialRef!: string | null;
}

type RegisteredServer = McpServer & { url: string };

/** The registered servers that need no credential, or one of those given. */
export function findMcpServers(
  db: Queryable,
  workspaceId: string,
  credentialRefs: string[],
): Promise<RegisteredServer[]> {
  return db.repository(McpServer).find({
    where: { workspaceId, credentialRef: Or(IsNull(), In(credentialRefs)) },
    order: { name: "ASC" },
  }) as Promise<RegisteredServer[]>;
}
