import { type ConstDirectiveNode, getDirectiveValues } from "graphql";
import type { RequestContext } from "../context";
import { ApiError, unauthorized } from "../errors";
import { ACCESS_DIRECTIVES, type AccessDirective, credentialDirective, publicDirective } from "./directives";
import { isCaller } from "./viewer";

function valueAt(source: unknown, path: string): string | undefined {
  const value = path
    .split(".")
    .reduce((object, key) => (object as Record<string, unknown> | null)?.[key], source);
  return typeof value === "string" ? value : undefined;
}

function falseIfRefused(error: unknown): false {
  if (error instanceof ApiError && (error.code === "FORBIDDEN" || error.code === "NOT_FOUND")) return false;
  throw error;
}

/** All the authorization directives on one field or type. */
export class Rule {
  readonly isPublic: boolean;
  readonly waitsForLock: boolean;
  private readonly needsCaller: boolean;
  /** The same for equal rules, in any subgraph. */
  private readonly key: string;

  private constructor(private readonly parts: { directive: AccessDirective; args: never }[]) {
    const has = (directive: AccessDirective): boolean => parts.some((part) => part.directive === directive);
    this.isPublic = has(publicDirective);
    this.waitsForLock = parts.some(({ directive, args }) => directive.waitsForLock?.(args));
    this.needsCaller = !this.isPublic && !has(credentialDirective);
    this.key = JSON.stringify(parts.map(({ directive, args }) => [directive.definition.name, args]));
  }

  static of(node: { readonly directives?: readonly ConstDirectiveNode[] } | null | undefined): Rule | null {
    const parts = ACCESS_DIRECTIVES.flatMap((directive) => {
      const args = node && getDirectiveValues(directive.definition, node);
      return args ? [{ directive, args: args as never }] : [];
    });
    return parts.length > 0 ? new Rule(parts) : null;
  }

  /** The dotted paths of the arguments that the rule reads. */
  get paths(): string[] {
    return this.parts.flatMap(({ directive, args }) =>
      directive.definition.args
        .filter(({ type }) => String(type) === "String")
        .flatMap(({ name }) => valueAt(args, name) ?? []),
    );
  }

  describe(): string {
    return `Access: ${this.parts.map(({ directive, args }) => directive.describe(args)).join(", and ")}.`;
  }

  /** A reference that the caller may not follow is null, so that it looks like one that leads nowhere. */
  mayFollow(ctx: RequestContext, reference: unknown): Promise<boolean> {
    const key = `${this.key} ${valueAt(reference, "id")}`;
    let verdict = ctx.followable.get(key);
    if (!verdict)
      ctx.followable.set(key, (verdict = this.check(ctx, reference, {}).then(() => true, falseIfRefused)));
    return verdict;
  }

  async checkViewer(ctx: RequestContext): Promise<void> {
    if (this.needsCaller && !isCaller(ctx.viewer)) throw unauthorized();
    for (const { directive, args } of this.parts) await directive.checkViewer?.(args, ctx);
  }

  async check(ctx: RequestContext, parent: unknown, fieldArgs: object): Promise<void> {
    await this.checkViewer(ctx);
    const find = (path?: string): string | undefined =>
      path ? valueAt(fieldArgs, path) : (valueAt(parent, "id") ?? "");
    for (const { directive, args } of this.parts) await directive.checkTarget?.(args, ctx, find);
  }
}
