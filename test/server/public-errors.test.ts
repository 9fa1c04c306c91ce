import { GraphQLError } from "graphql";
import { publicResult } from "../../gateway/public-errors";

function shown(error) {
  const logged = [];
  const log = { error: ({ err }) => logged.push(err), warn: ({ err }) => logged.push(err) };
  const [{ message, extensions }] = publicResult({ errors: [error] }, { log }).errors;
  return { message, code: extensions.code, logged };
}

test.each([
  ["with no extensions", new TypeError("private")],
  ["with a path of its own", Object.assign(new Error("private"), { path: ["a"] })],
  ["that is not an Error", "private"],
])("a fault %s goes to the log, and the caller gets INTERNAL_ERROR", (_, fault) => {
  expect(shown(fault)).toEqual({
    code: "INTERNAL_ERROR",
    message: expect.not.stringContaining("private"),
    logged: [fault],
  });
});

test("a GraphQL error with no code or path is the request's fault, and keeps its message", () => {
  expect(shown(new GraphQLError("Bad."))).toEqual({ code: "BAD_REQUEST", message: "Bad.", logged: [] });
});
