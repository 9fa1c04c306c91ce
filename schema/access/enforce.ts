import {
  defaultFieldResolver,
  getNullableType,
  type GraphQLField,
  type GraphQLFieldResolver,
  type GraphQLInputType,
  type GraphQLObjectType,
  type GraphQLSchema,
  isInputObjectType,
  isObjectType,
} from "graphql";
import type { RequestContext } from "../context";
import { checkingUnderLock } from "./confirm";
import { Rule } from "./rule";

type Field = GraphQLField<unknown, RequestContext>;
type Resolve = GraphQLFieldResolver<unknown, RequestContext, object>;

export type LoadEntity = (ctx: RequestContext, id: string) => Promise<object | null>;

// Federation's own: the first gives the SDL, and the second is guarded by the rule of each entity.
const FEDERATION_FIELDS = ["_service", "_entities"];

function isEntity(type: GraphQLObjectType): boolean {
  return type.astNode?.directives?.some(({ name }) => name.value === "key") ?? false;
}

/** A mistyped path would read as an absent argument, and check nothing. */
function assertPathsExist(rule: Rule, field: Field, where: string): void {
  for (const path of rule.paths) {
    const [first, ...rest] = path.split(".");
    let type: GraphQLInputType | undefined = field.args.find(({ name }) => name === first)?.type;
    for (const name of rest) {
      const object: unknown = getNullableType(type);
      type = isInputObjectType(object) ? object.getFields()[name]?.type : undefined;
    }
    if (!type)
      throw new Error(`The access rule of ${where} reads ${path}, which is not among its arguments.`);
  }
}

function guardField(field: Field, rule: Rule): void {
  const step = field.subscribe ? "subscribe" : "resolve";
  const unguarded: Resolve = field[step] ?? defaultFieldResolver;
  const guarded: Resolve = async (parent, args, ctx, info) => {
    const isMutation = info.parentType === info.schema.getMutationType();
    if (isMutation) ctx.passedChecks = [];
    if (isMutation && rule.waitsForLock) {
      await rule.checkViewer(ctx);
      const check = (locked: RequestContext): Promise<void> => rule.check(locked, parent, args);
      return checkingUnderLock(ctx, check, () => unguarded(parent, args, ctx, info));
    }
    await rule.check(ctx, parent, args);
    return unguarded(parent, args, ctx, info);
  };
  field[step] = guarded;
}

/** Checks a reference where it is made too, or a query for its id alone would never reach the owner. */
function guardReference(field: Field, rule: Rule): void {
  const unguarded: Resolve = field.resolve ?? defaultFieldResolver;
  field.resolve = async (parent, args: object, ctx, info) => {
    const reference = await unguarded(parent, args, ctx, info);
    return reference && (await rule.mayFollow(ctx, reference)) ? reference : null;
  };
}

/** The resolver that `_entities` calls. It takes nothing from a representation but the id. */
export function referenceResolver(
  rule: Rule,
  load?: LoadEntity,
): (sent: { id?: unknown }, ctx: RequestContext) => unknown {
  return async (sent, ctx) => {
    const id = String(sent.id);
    if (!(await rule.mayFollow(ctx, { id }))) return null;
    // A copy, because federation writes __typename on what it is given.
    const entity = load ? await load(ctx, id) : { id };
    return entity && { ...entity };
  };
}

/** Wraps each field that has a rule, and refuses a schema where a root field or an entity has none. */
export function enforceRules(schema: GraphQLSchema): void {
  const roots = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()];
  for (const type of Object.values(schema.getTypeMap()).filter(isObjectType)) {
    if (isEntity(type) && !Rule.of(type.astNode))
      throw new Error(`The entity ${type.name} has no access rule.`);

    for (const field of Object.values<Field>(type.getFields())) {
      if (FEDERATION_FIELDS.includes(field.name)) continue;
      const where = `${type.name}.${field.name}`;
      const isRoot = roots.includes(type);

      const referenceRule = !isRoot && isObjectType(field.type) && Rule.of(field.type.astNode);
      if (referenceRule) guardReference(field, referenceRule);

      const rule = Rule.of(field.astNode);
      if (!rule && isRoot)
        throw new Error(`${where} has no access rule. If it is for anyone, mark it @public.`);
      if (!rule) continue;
      assertPathsExist(rule, field, where);
      guardField(field, rule);
    }
  }
}
