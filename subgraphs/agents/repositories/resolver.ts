import { z } from "zod";
import {
  Arg,
  Check,
  Ctx,
  Field,
  FieldResolver,
  ID,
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
import { MutationInput, Written } from "../../access-control";
import { address, credentialRef } from "../checks";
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
import { findAllRepositories, loadRepository, Repository } from "./repository";

const REPOSITORIES: Registry = { table: "repositories", key: "id", kind: "repository" };

/** The worker names a folder after it. */
const repositoryId = z
  .string()
  .trim()
  .regex(
    /^[A-Za-z0-9][\w.-]{0,99}$/,
    "must be 1 to 100 letters, digits and . _ -, starting with a letter or digit",
  );

// What `git check-ref-format --branch` refuses.
const NOT_IN_A_BRANCH = /[\p{C}\s~^:?*[\\]|\.\.|@\{|\/\/|(^|\/)\.|\.lock(\/|$)|^[-/]|[./]$|^(@|HEAD|)$/u;

const branchName = z
  .string()
  .trim()
  .max(255, "must be at most 255 characters")
  .refine((name) => !NOT_IN_A_BRANCH.test(name), "must be the name of a git branch");

@InputType("A git repository for hosted sessions. It replaces any earlier one of its id.")
class RegisterRepositoryInput extends MutationInput {
  @Field(() => ID, "The id by which profiles and GitHub settings will name it.")
  @Check(repositoryId)
  id!: string;

  @Field(
    () => String,
    "An http(s) address with no credential in it, or a file URL or absolute path on the worker.",
  )
  @Check(
    address(
      /^(https?:\/\/\S+|(file:\/\/)?\/.+)$/i,
      "an http or https address, a file URL or an absolute path",
    ),
  )
  url!: string;

  @Field(() => String, "Its default branch: `main` if left out.", OPTIONAL)
  @Check(branchName)
  branch?: string | null;

  @Field(() => String, "The name of the credential with which the worker fetches and pushes.", OPTIONAL)
  @Check(credentialRef)
  credentialRef?: string | null;

  @Field(() => String, EXPECTED_REVISION, OPTIONAL)
  expectedRevision?: string | null;
}

@InputType("A repository to remove.")
class DeleteRepositoryInput extends MutationInput {
  @Field(() => ID, "Its id.")
  id!: string;
}

@ObjectType("A repository that has been registered.")
class RepositoryPayload extends Written {
  @Field(() => Repository, "The repository. Null if it has been removed since.", OPTIONAL)
  repository!: Repository | null;
}

function columnsOf({
  url,
  branch,
  credentialRef,
}: Pick<Repository, "url" | "branch" | "credentialRef">): Columns {
  return { url, branch, credential_ref: credentialRef };
}

@Resolver(() => Repository)
export class RepositoryResolver {
  @FieldResolver(() => String, `${REVISION} Null for the shipped one.`, OPTIONAL)
  revision(@Root() repository: Repository): string | null {
    return repository.url && revisionOf(columnsOf(repository));
  }

  @Query(() => [Repository], "The shipped `sample-app`, and the registered repositories by id.")
  @ReadsRegistry()
  repositories(@Ctx() { store, caller }: RequestContext): Promise<Repository[]> {
    return findAllRepositories(store, caller.workspaceId);
  }

  @Query(() => Repository, "A repository, if there is one of this id.", OPTIONAL)
  @ReadsRegistry()
  repository(
    @Arg("id", () => ID, "Its id.") id: string,
    @Ctx() ctx: RequestContext,
  ): Promise<Repository | null> {
    return loadRepository(ctx, id);
  }

  @Mutation(
    () => RepositoryPayload,
    "Registers a repository. Sessions can work in it once an operator profile lists it.",
  )
  @ChangesRegistry()
  async registerRepository(
    @Input(() => RegisterRepositoryInput) input: RegisterRepositoryInput,
    @Ctx() ctx: RequestContext,
  ): Promise<RepositoryPayload> {
    const { credentialRef = null } = input;
    await assertMayNameCredential(ctx, credentialRef);
    // git takes a scheme in capitals for the name of a remote helper.
    const url = input.url.replace(/^\w+:/, (scheme) => scheme.toLowerCase());
    const columns = columnsOf({ url, branch: input.branch ?? "main", credentialRef });
    const { receiptId } = await putEntry(ctx, REPOSITORIES, input, input.id, columns);
    return { receiptId, repository: await loadRepository(ctx, input.id) };
  }

  @Mutation(() => Written, "Removes a repository. No new session can work in it.")
  @ChangesRegistry()
  deleteRepository(
    @Input(() => DeleteRepositoryInput) input: DeleteRepositoryInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Written> {
    return deleteEntry(ctx, REPOSITORIES, input, input.id);
  }
}
