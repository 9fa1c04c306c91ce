import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { hostGit } from "./host-git";
import { makeOnce } from "./make-once";

const manifest = { name: "sample-app", version: "1.0.0", private: true, scripts: { test: "node --test" } };

const FILES = {
  "README.md": `# sample-app

A small project for trying Countersign. Each session works in its own clone.

Run its tests with \`npm test\`.
`,
  ".gitignore": "node_modules/\n",
  "package.json": `${JSON.stringify(manifest, null, 2)}\n`,
  "src/greet.js": `function greet(name) {
  return \`Hello, \${name}!\`;
}

module.exports = { greet };
`,
  "test/greet.test.js": `const assert = require("node:assert/strict");
const { test } = require("node:test");
const { greet } = require("../src/greet");

test("greets by name", () => {
  assert.equal(greet("world"), "Hello, world!");
});
`,
};

/** The path of the built-in repository, which is made on first use. */
export async function sampleAppRemote(workspacesDir: string): Promise<string> {
  const folder = join(workspacesDir, "sample-app");
  await makeOnce(folder, async (cwd) => {
    for (const [path, text] of Object.entries(FILES)) {
      await mkdir(dirname(join(cwd, path)), { recursive: true });
      await writeFile(join(cwd, path), text);
    }
    await hostGit(["init", "--quiet", "--initial-branch=main", "--template="], { cwd });
    await hostGit(["add", "."], { cwd });
    await hostGit(["commit", "--quiet", "--message=Start the sample app"], { cwd });
  });
  return folder;
}
