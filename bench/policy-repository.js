const { execFileSync } = require("node:child_process");
const { mkdirSync, writeFileSync } = require("node:fs");
const { dirname, extname, join } = require("node:path");
const { inspect, localFiles } = require("../dist/policy/public");

const FILE_COUNT = 2_000;
const FOLDER_COUNT = 100;

/** Makes a repository of 2,000 files that holds what the commands read, since a missing path is quicker to judge. */
function fillRepository(workspace, commands) {
  const named = pathsRead(workspace, commands);
  const folders = new Set(["src", ...named.map((path) => (extname(path) ? dirname(path) : path))]);
  const files = new Set([
    ".env",
    ".gitignore",
    ...named.filter((path) => extname(path) && !folders.has(path)),
  ]);
  for (let n = 0; folders.size < FOLDER_COUNT; n++) folders.add(`lib/part-${n}`);
  const homes = [...folders];
  for (let n = 0; files.size < FILE_COUNT; n++) files.add(join(homes[n % homes.length], `module-${n}.ts`));

  execFileSync("git", ["init", "--quiet", workspace]);
  for (const folder of folders) mkdirSync(join(workspace, folder), { recursive: true });
  for (const file of files) writeFileSync(join(workspace, file), "");
  writeFileSync(join(workspace, ".gitignore"), ".env\nnode_modules\ndist\n");
}

function pathsRead(workspace, commands) {
  const files = localFiles({ workspace });
  return commands
    .flatMap((command) => inspect({ tool: "Bash", input: { command } }, files).parts)
    .filter(({ words }) => /^(cd|ls|cat|head|tail|wc|grep|rg|find|sed|tree)$/.test(words[0]))
    .flatMap(({ effects }) => effects)
    .filter(({ kind, subject }) => kind === "read" && /^[\w-][\w./-]*$/.test(subject))
    .map(({ subject }) => subject);
}

module.exports = { fillRepository };
