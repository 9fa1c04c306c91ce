import {
  Args,
  checkAgentCeiling,
  connectionOf,
  Ctx,
  FieldResolver,
  ID,
  OPTIONAL,
  type Page,
  PageArgs,
  Query,
  type RequestContext,
  Resolver,
  Root,
  Scoped,
} from "../../../schema";
import { SessionReference } from "../requests/request";
import { searchCalls } from "./search-calls";
import { CallFilter, RecordedCall } from "./types";

const RecordedCallConnection = connectionOf(RecordedCall);

@Resolver(() => RecordedCall)
export class CallSearchResolver {
  @Query(() => RecordedCallConnection, "Finds calls in the sessions that the caller sees, newest first.")
  @Scoped("sessions:read")
  calls(
    @Args(() => PageArgs) page: PageArgs,
    @Args(() => CallFilter) filter: CallFilter,
    @Ctx() ctx: RequestContext,
  ): Promise<Page<RecordedCall>> {
    if (filter.agentId) checkAgentCeiling(ctx, filter.agentId);
    return searchCalls(ctx, page, filter);
  }

  @FieldResolver(() => SessionReference, "Its session.", OPTIONAL)
  session(@Root() { sessionId }: RecordedCall): SessionReference {
    return { id: sessionId };
  }

  @FieldResolver(() => ID, "Its request, if it asked.", OPTIONAL)
  requestId(@Root() { id, approvalsNeeded }: RecordedCall): string | null {
    return approvalsNeeded > 0 ? id : null;
  }
}
