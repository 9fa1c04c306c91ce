import { Query, Resolver, Scoped } from "../../../schema";
import { Profile } from "./profile";
import { SHIPPED_PROFILES } from "./shipped";

@Resolver(() => Profile)
export class ProfileResolver {
  @Query(() => [Profile], "The profiles that the workspace can use.")
  @Scoped("sessions:read")
  profiles(): Profile[] {
    return SHIPPED_PROFILES;
  }
}
