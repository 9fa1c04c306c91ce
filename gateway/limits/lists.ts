// Lists are what multiplies a query's work, and graphql-armor knows only those with a literal `first`.
import {
  type ASTNode,
  type DocumentNode,
  type FieldNode,
  getNamedType,
  getNullableType,
  type GraphQLSchema,
  isCompositeType,
  isIntrospectionType,
  isListType,
  Kind,
  TypeInfo,
  visit,
  visitWithTypeInfo,
} from "graphql";
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from "../../schema/pagination";

const PLAIN_LIST_SIZE = 3;

function isPlainList(types: TypeInfo): boolean {
  const type = types.getType();
  const isOfPage = types.getParentType()?.name.endsWith("Connection");
  return isListType(getNullableType(type)) && isCompositeType(getNamedType(type)) && !isOfPage;
}

function sizeOf(field: FieldNode, types: TypeInfo): number | undefined {
  if (!types.getFieldDef()?.args.some(({ name }) => name === "first"))
    return isPlainList(types) ? PLAIN_LIST_SIZE : undefined;
  const first = field.arguments?.find(({ name }) => name.value === "first")?.value;
  if (first?.kind === Kind.INT) return Math.min(Number(first.value), MAX_PAGE_SIZE);
  return first?.kind === Kind.VARIABLE ? MAX_PAGE_SIZE : DEFAULT_PAGE_SIZE;
}

/** A copy for costing, in which each list's only argument is the size that it may have. */
export function withListSizes(schema: GraphQLSchema, document: DocumentNode): DocumentNode {
  const types = new TypeInfo(schema);
  function leave(field: FieldNode): FieldNode {
    const value = { kind: Kind.INT, value: String(sizeOf(field, types) ?? 1) } as const;
    return {
      ...field,
      arguments: [{ kind: Kind.ARGUMENT, name: { kind: Kind.NAME, value: "first" }, value }],
    };
  }
  return visit(document, visitWithTypeInfo(types, { Field: { leave } }));
}

/**
 * A list that has no pages and lies inside itself, such as a session's requests' session's requests.
 * Its answer grows as a power of its real length, which no estimate bounds. Fragments must have no cycle.
 */
export function findListInsideItself(schema: GraphQLSchema, document: DocumentNode): string | undefined {
  const types = new TypeInfo(schema);
  const lists = new Map<ASTNode, string>();
  const fragments = new Map<string, ASTNode>();
  visit(
    document,
    visitWithTypeInfo(types, {
      FragmentDefinition: (fragment) => void fragments.set(fragment.name.value, fragment),
      Field(field) {
        const parent = types.getParentType();
        if (parent && !isIntrospectionType(parent) && isPlainList(types))
          lists.set(field, `${parent.name}.${field.name.value}`);
      },
    }),
  );

  const known = new Map<ASTNode, Set<string>>();
  function listsInside(node: ASTNode): Set<string> {
    if (!known.has(node)) {
      const spread = node.kind === Kind.FRAGMENT_SPREAD && fragments.get(node.name.value);
      const children = spread ? [spread] : ("selectionSet" in node && node.selectionSet?.selections) || [];
      known.set(
        node,
        new Set(children.flatMap((child) => [lists.get(child) ?? [], ...listsInside(child)]).flat()),
      );
    }
    return known.get(node)!;
  }
  return [...lists].find(([field, name]) => listsInside(field).has(name))?.[1];
}
