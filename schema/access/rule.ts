import { type ConstDirectiveNode, getDirectiveValues } from "graphql";
import type { RequestContext } from "../context";
import { unauthorized } from "../errors";
import { ACCESS_DIRECTIVES, type AccessDirective, credentialDirective, publicDirective } from "./directives";
import { isCaller } from "./viewer";

function valueAt(source: unknown, path: string): string | undefined {
  const value = path
    .split(".")
    .reduce((object, key) => (object as Record<string, unknown> | null)?.[key], source);
  return typeof value === "string" ? value : undefined;
}

interface Part {
  directive: AccessDirective;
  args: never;
}

/** All the authorization directives on one field or type. */
export class Rule {
  readonly isPublic: boolean;
  readonly waitsForLock: boolean;
  private readonly needsCaller: boolean;
  private readonly aboutViewer: Part[];
  private readonly aboutTarget: Part[];

  private constructor(private readonly parts: Part[]) {
    const has = (directive: AccessDirective): boolean => parts.some((part) => part.directive === directive);
    this.isPublic = has(publicDirective);
    this.waitsForLock = parts.some(({ directive, args }) => directive.waitsForLock?.(args));
    this.needsCaller = !this.isPublic && !has(credentialDirective);
    this.aboutViewer = parts.filter(({ directive }) => directive.checkViewer);
    this.aboutTarget = parts.filter(({ directive }) => directive.checkTarget);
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

  async checkViewer(ctx: RequestContext): Promise<void> {
    if (this.needsCaller && !isCaller(ctx.viewer)) throw unauthorized();
    for (const { directive, args } of this.aboutViewer) await directive.checkViewer?.(args, ctx);
  }

  async check(ctx: RequestContext, parent: unknown, fieldArgs: object): Promise<void> {
    await this.checkViewer(ctx);
    const find = (path?: string): string | undefined =>
      path ? valueAt(fieldArgs, path) : (valueAt(parent, "id") ?? "");
    for (const { directive, args } of this.aboutTarget) await directive.checkTarget?.(args, ctx, find);
  }
}
