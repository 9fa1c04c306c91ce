import { ArgsType, Field, OPTIONAL, PageArgs } from "../../../schema";

@ArgsType()
export class SearchArgs extends PageArgs {
  @Field(() => String, "Only those whose name, or email address, has this text in any letter case.", OPTIONAL)
  q?: string | null;
}
