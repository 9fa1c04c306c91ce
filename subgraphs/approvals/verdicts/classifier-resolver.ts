import { Ctx, Query, type RequestContext, Resolver, Scoped } from "../../../schema";

@Resolver()
export class ClassifierResolver {
  @Query(
    () => Boolean,
    "Whether the server has a key for the classifier. Without one, AUTO mode denies all that is out of range.",
  )
  @Scoped()
  classifierAvailable(@Ctx() { settings }: RequestContext): boolean {
    return settings.ANTHROPIC_API_KEY !== undefined;
  }
}
