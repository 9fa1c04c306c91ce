import {
  Arg,
  Ctx,
  FieldResolver,
  ID,
  JSONObject,
  OPTIONAL,
  Query,
  ReceiptAccess,
  type RequestContext,
  Resolver,
  Root,
  Scoped,
} from "../../../schema";
import { Receipt } from "./receipt";
import { withWireKeys } from "./wire-keys";

@Resolver(() => Receipt)
export class ReceiptResolver {
  @Query(() => Receipt, "One receipt.", OPTIONAL)
  @Scoped("sessions:read")
  @ReceiptAccess({ id: "id" })
  receipt(@Arg("id", () => ID, "Its id.") id: string, @Ctx() ctx: RequestContext): Promise<Receipt> {
    return ctx.store.repository(Receipt).findOneByOrFail({ id });
  }

  @FieldResolver(() => JSONObject, "What came of it, spelled as on /v1.", OPTIONAL)
  result(@Root() { result }: Receipt): object | null {
    return result && withWireKeys(result);
  }
}
