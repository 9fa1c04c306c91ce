import { findScript } from "../../worker/engines/script";

const script = { id: "a", steps: [{ tool: "Bash", input: { command: 'echo "}{" \\' } }], final: "done" };

test("a script is found amid other text, whatever braces its strings hold", () => {
  const message = `Please {do} this:\r\nGATE-SPEC \r\n${JSON.stringify(script, null, 2)}\r\n{"id":"b"} thanks}`;
  expect(findScript(message)).toMatchObject({ id: "a", steps: [script.steps], final: "done" });
});

test.each(["hello", 'GATE-SPEC{"id":"a"}', "what is a GATE-SPEC script?"])("%j has no script", (message) => {
  expect(findScript(message)).toBeUndefined();
});

test.each([
  ['{"id":"a","steps":[', "its closing brace is missing"],
  ["{id: 1}", "not valid JSON"],
  ['{"id":"a","steps":[{"input":{}}]}', "steps.0.0.tool"],
  ['{"id":"a","steps":[],"finalDelayMs":-1}', "finalDelayMs"],
  ['{"id":"a","steps":[[]],"usage":{"input_tokens":1000000000}}', "usage: adds up to more"],
])("the script %s is refused, with the cause", (text, cause) => {
  expect(() => findScript(`GATE-SPEC ${text}`)).toThrow(cause);
});
