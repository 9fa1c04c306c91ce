import {
  buildClientSchema,
  getIntrospectionQuery,
  getNamedType,
  isLeafType,
  isRequiredArgument,
} from "graphql";

const needsNoArgument = ({ args }) => !args.some(isRequiredArgument);
const isPlain = ({ type, description }) => isLeafType(getNamedType(type)) && !description.includes("Access:");

/**
 * Gives a function that reads all that a caller can reach: from each query that needs no argument and each
 * of `roots`, along every field of every type that it gets to. So a field that is added later is read too.
 */
export async function crawler(anyApi, roots) {
  const queries = buildClientSchema(await anyApi.graphql(getIntrospectionQuery()))
    .getQueryType()
    .getFields();
  const starts = [
    ...roots.map((text) => ({ path: [text], field: queries[text.split("(")[0]] })),
    ...Object.values(queries)
      .filter(needsNoArgument)
      .map((field) => ({ path: [field.name], field })),
  ];

  return async function crawl(api) {
    const entered = new Set();
    const answers = [];
    // A refused field can null its parents, so each that may be refused is asked for alone.
    async function follow({ path, field }) {
      const type = getNamedType(field.type);
      const fields = isLeafType(type) ? [] : Object.values(type.getFields()).filter(needsNoArgument);
      const plain = fields.filter(isPlain).map(({ name }) => name);
      const steps = isLeafType(type) ? path : [...path, `${plain.join(" ")} crawled: __typename`];
      const answer = await api.sendGraphql(steps.reduceRight((inner, step) => `{ ${step} ${inner} }`, ""));
      if (answer.errors?.[0].extensions.code === "BAD_REQUEST") throw new Error(answer.errors[0].message);
      answers.push(JSON.stringify(answer));
      if (entered.has(type) || !answers.at(-1).includes('"crawled":')) return [];
      entered.add(type);
      const onward = fields.filter((next) => !isPlain(next) && !["edges", "pageInfo"].includes(next.name));
      return onward.map((next) => ({ path: [...path, next.name], field: next }));
    }
    for (let level = starts; level.length > 0;) level = (await Promise.all(level.map(follow))).flat();
    return answers.join("\n");
  };
}
