import {
  Arg,
  Check,
  Ctx,
  Field,
  FieldResolver,
  Input,
  InputType,
  Mutation,
  ObjectType,
  OPTIONAL,
  Query,
  type RequestContext,
  Resolver,
  Root,
} from "../../../schema";
import { sql, type Sql } from "../../../store";
import { MutationInput, Written } from "../../access-control";
import { address, credentialRef, serverName } from "../checks";
import { assertMayNameCredential } from "../credentials/folder";
import {
  ChangesRegistry,
  type Columns,
  deleteEntry,
  EXPECTED_REVISION,
  putEntry,
  ReadsRegistry,
  type Registry,
  REVISION,
  revisionOf,
} from "../registry";
import { DeclaredTool, loadDeclaredTool } from "../tools/declared-tool";
import { McpServer } from "./mcp-server";
import { forgetSeenTools, loadSeenTools, SeenTool } from "./seen-tools";

const SERVERS: Registry = { table: "mcp_servers", key: "name", kind: "mcp_server" };

@InputType("An MCP server for hosted sessions and for /mcp. It replaces any earlier one of its name.")
class RegisterMcpServerInput extends MutationInput {
  @Field(() => String, "Its name. Its tools are called `mcp__NAME__TOOL`.")
  @Check(
    serverName.refine(
      (name) => name.toLowerCase() !== "github",
      "is taken by the platform's repository tools",
    ),
  )
  name!: string;

  @Field(() => String, "Its Streamable HTTP address, with no credential in it.")
  @Check(address(/^https?:\/\/\S+$/i, "an http or https address"))
  url!: string;

  @Field(() => String, "The name of the credential that is sent to it as a bearer token.", OPTIONAL)
  @Check(credentialRef)
  credentialRef?: string | null;

  @Field(() => String, EXPECTED_REVISION, OPTIONAL)
  expectedRevision?: string | null;
}

@InputType("An MCP server to remove.")
class DeleteMcpServerInput extends MutationInput {
  @Field(() => String, "Its name.")
  name!: string;
}

@ObjectType("An MCP server that has been registered.")
class McpServerPayload extends Written {
  @Field(() => McpServer, "The server.")
  server!: McpServer;
}

function columnsOf({ url, credentialRef }: Pick<McpServer, "url" | "credentialRef">): Columns {
  return { url, credential_ref: credentialRef };
}

function knownServers(workspaceId: string): Sql {
  return sql`SELECT * FROM (SELECT * FROM mcp_servers WHERE workspace_id = ${workspaceId}) registered
    FULL JOIN (SELECT DISTINCT workspace_id, server AS name FROM seen_tools WHERE workspace_id = ${workspaceId}) seen
    USING (workspace_id, name)`;
}

@Resolver(() => McpServer)
export class McpServerResolver {
  @Query(() => [McpServer], "The MCP servers that are registered or have been seen, by name.")
  @ReadsRegistry()
  mcpServers(@Ctx() { store, caller }: RequestContext): Promise<McpServer[]> {
    return store.rows(sql`${knownServers(caller.workspaceId)} ORDER BY name`);
  }

  @Query(() => McpServer, "An MCP server, if it is registered or has been seen.", OPTIONAL)
  @ReadsRegistry()
  mcpServer(
    @Arg("name", () => String, "Its name.") name: string,
    @Ctx() { store, caller }: RequestContext,
  ): Promise<McpServer | undefined> {
    return store.first(sql`${knownServers(caller.workspaceId)} WHERE name = ${name}`);
  }

  @FieldResolver(() => String, `${REVISION} Null if it is not registered.`, OPTIONAL)
  revision(@Root() server: McpServer): string | null {
    return server.url && revisionOf(columnsOf(server));
  }

  @FieldResolver(() => [SeenTool], "The tools that a worker or proxy has seen there, by name.")
  tools(@Root() { name }: McpServer, @Ctx() ctx: RequestContext): Promise<SeenTool[]> {
    return loadSeenTools(ctx, name);
  }

  @Mutation(
    () => McpServerPayload,
    "Registers an MCP server, for /mcp and the hosted sessions that begin afterwards.",
  )
  @ChangesRegistry()
  async registerMcpServer(
    @Input(() => RegisterMcpServerInput) input: RegisterMcpServerInput,
    @Ctx() ctx: RequestContext,
  ): Promise<McpServerPayload> {
    const { name, url, credentialRef = null } = input;
    await assertMayNameCredential(ctx, credentialRef);
    const { receiptId } = await putEntry(ctx, SERVERS, input, name, columnsOf({ url, credentialRef }));
    return { receiptId, server: { workspaceId: ctx.caller.workspaceId, name, url, credentialRef } };
  }

  @Mutation(
    () => Written,
    "Removes an MCP server, and forgets the tools seen there. Their declarations stay.",
  )
  @ChangesRegistry()
  deleteMcpServer(
    @Input(() => DeleteMcpServerInput) input: DeleteMcpServerInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Written> {
    return deleteEntry(ctx, SERVERS, input, input.name, (tx) =>
      forgetSeenTools(tx, ctx.caller.workspaceId, input.name),
    );
  }
}

@Resolver(() => SeenTool)
export class SeenToolResolver {
  @FieldResolver(() => DeclaredTool, "Its declaration, if it has one.", OPTIONAL)
  declaration(@Root() { fullName }: SeenTool, @Ctx() ctx: RequestContext): Promise<DeclaredTool | null> {
    return loadDeclaredTool(ctx, fullName);
  }
}
