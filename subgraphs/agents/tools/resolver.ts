import {
  Arg,
  Ctx,
  Field,
  FieldResolver,
  Input,
  invalid,
  Mutation,
  ObjectType,
  OPTIONAL,
  Query,
  type RequestContext,
  Resolver,
  Root,
} from "../../../schema";
import { write, Written } from "../../access-control";
import {
  ChangesRegistry,
  type Columns,
  deleteEntry,
  putEntry,
  putRow,
  ReadsRegistry,
  type Registry,
  REVISION,
  revisionOf,
} from "../registry";
import { DeclaredTool, loadDeclaredTool } from "./declared-tool";
import {
  DeclareToolInput,
  DeclareToolsInput,
  DeleteDeclaredToolInput,
  type ToolDeclarationInput,
} from "./input";

const TOOLS: Registry = { table: "declared_tools", key: "name", kind: "tool" };
const MAX_AT_ONCE = 500;

@ObjectType("A tool that has been declared.")
class DeclaredToolPayload extends Written {
  @Field(() => DeclaredTool, "The declaration.")
  tool!: DeclaredTool;
}

@ObjectType("Tools that have been declared.")
class DeclaredToolsPayload extends Written {
  @Field(() => [DeclaredTool], "The declarations.")
  tools!: DeclaredTool[];
}

function declared(ctx: RequestContext, input: ToolDeclarationInput): DeclaredTool {
  const { name, operation, summaryTemplate = null, linkPath = null } = input;
  return {
    workspaceId: ctx.caller.workspaceId,
    name,
    operation,
    summaryTemplate,
    linkPath,
    approvals: input.approvals ?? 1,
  };
}

function columnsOf({ operation, summaryTemplate, linkPath, approvals }: DeclaredTool): Columns {
  return { operation, summary_template: summaryTemplate, link_path: linkPath, approvals };
}

@Resolver(() => DeclaredTool)
export class DeclaredToolResolver {
  @FieldResolver(() => String, REVISION)
  revision(@Root() tool: DeclaredTool): string {
    return revisionOf(columnsOf(tool));
  }

  @Query(() => [DeclaredTool], "The declared tools, by name.")
  @ReadsRegistry()
  declaredTools(@Ctx() { store, caller }: RequestContext): Promise<DeclaredTool[]> {
    return store
      .repository(DeclaredTool)
      .find({ where: { workspaceId: caller.workspaceId }, order: { name: "ASC" } });
  }

  @Query(() => DeclaredTool, "A tool's declaration, if it has one.", OPTIONAL)
  @ReadsRegistry()
  declaredTool(
    @Arg("name", () => String, "The tool's name.") name: string,
    @Ctx() ctx: RequestContext,
  ): Promise<DeclaredTool | null> {
    return loadDeclaredTool(ctx, name);
  }

  @Mutation(() => DeclaredToolPayload, "Declares a tool. It holds for the next call of every session.")
  @ChangesRegistry()
  async declareTool(
    @Input(() => DeclareToolInput) input: DeclareToolInput,
    @Ctx() ctx: RequestContext,
  ): Promise<DeclaredToolPayload> {
    const tool = declared(ctx, input);
    return { ...(await putEntry(ctx, TOOLS, input, tool.name, columnsOf(tool))), tool };
  }

  @Mutation(
    () => DeclaredToolsPayload,
    `Declares up to ${MAX_AT_ONCE} tools with one receipt: all of them, or none.`,
  )
  @ChangesRegistry()
  async declareTools(
    @Input(() => DeclareToolsInput) input: DeclareToolsInput,
    @Ctx() ctx: RequestContext,
  ): Promise<DeclaredToolsPayload> {
    const tools = input.tools.map((tool) => declared(ctx, tool));
    if (tools.length > MAX_AT_ONCE || new Set(tools.map(({ name }) => name)).size < tools.length) {
      throw invalid({ path: "tools", message: `must be at most ${MAX_AT_ONCE} tools, each named once` });
    }
    const { workspaceId } = ctx.caller;
    const target = { kind: "workspace", id: workspaceId };
    // Exclusive, since two lists in different orders would otherwise wait for each other's rows.
    const change = { operation: "put_tools", target, input, detail: {} } as const;
    const { receiptId } = await write(ctx, change, async (tx, receipt) => {
      const changed = [];
      for (const [place, tool] of tools.entries()) {
        const { name, expectedRevision } = input.tools[place]!;
        const columns = columnsOf(tool);
        if (await putRow(tx, TOOLS, workspaceId, { name, columns, expectedRevision }))
          changed.push({ name, ...columns });
      }
      receipt.unchanged = changed.length === 0;
      receipt.detail = { tools: changed };
      return {};
    });
    return { receiptId, tools };
  }

  @Mutation(() => Written, "Withdraws a declaration. Calls to the tool then ask, unless a card allows them.")
  @ChangesRegistry()
  deleteDeclaredTool(
    @Input(() => DeleteDeclaredToolInput) input: DeleteDeclaredToolInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Written> {
    return deleteEntry(ctx, TOOLS, input, input.name);
  }
}
