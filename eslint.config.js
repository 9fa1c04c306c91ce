const js = require("@eslint/js");
const reactHooks = require("eslint-plugin-react-hooks");
const globals = require("globals");
const typescript = require("typescript-eslint");

const folders = [
  "cli",
  "client",
  "console",
  "gateway",
  "policy",
  "schema",
  "settings",
  "store",
  "subgraphs",
  "worker",
];
const subgraphsLowestFirst = ["access-control", "agents", "sessions", "approvals"];
const approvalsCoreFirst = [
  ["team-rules"],
  ["calls"],
  ["answers"],
  ["controls", "deadlines", "requests", "turns", "verdicts"],
  ["notices", "pushes"],
  ["audit", "channels", "gate", "replay", "retention", "search", "usage"],
  ["rule-editing"],
];

/** Lets the files import from the named top-level folders and from no other. */
function mayImport(files, allowed, morePatterns = []) {
  const others = folders.filter((folder) => !allowed.includes(folder));
  const patterns = [
    {
      regex: `^(\\.\\./)+(${others.join("|")})(/|$)`,
      message: `Imports run one way: these files may use only ${allowed.join(", ")}.`,
    },
    ...morePatterns,
  ];
  return { files: [files], rules: { "no-restricted-imports": ["error", { patterns }] } };
}

function subgraphImports(name, rank, files = "**", morePatterns = []) {
  const others = subgraphsLowestFirst.filter((other) => other !== name);
  const higher = subgraphsLowestFirst.slice(rank + 1);
  const patterns = [
    { regex: `^(\\.\\./)+(${others.join("|")})/`, message: "Use another subgraph through its index.ts." },
    ...higher.map((other) => ({
      regex: `^(\\.\\./)+${other}$`,
      message: `${name} is below ${other}, and a subgraph calls only downward.`,
    })),
  ];
  return mayImport(
    `subgraphs/${name}/${files}`,
    ["schema", "store", "policy"],
    [...patterns, ...morePatterns],
  );
}

function approvalsImports(layer, rank) {
  return layer.map((folder) => {
    const barred = approvalsCoreFirst
      .slice(rank)
      .flat()
      .filter((other) => other !== folder);
    const pattern = {
      regex: `^(\\.\\./)+(${barred.join("|")})/`,
      message: `${folder} may use only the folders nearer the core. To hear of calls, add a hook: calls/hooks.ts.`,
    };
    return subgraphImports("approvals", subgraphsLowestFirst.indexOf("approvals"), `${folder}/**`, [pattern]);
  });
}

module.exports = typescript.config(
  { ignores: ["dist", "console/generated"] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    rules: {
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  },
  { files: ["**/*.{js,cjs}"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  {
    files: folders.map((folder) => `${folder}/**/*.{ts,tsx}`),
    rules: { "@typescript-eslint/explicit-module-boundary-types": "error" },
  },
  { files: ["test/**"], languageOptions: { globals: { ...globals.jest, ...globals.browser } } },
  {
    files: ["console/**/*.{js,ts,tsx}"],
    languageOptions: { globals: globals.browser },
    plugins: { "react-hooks": reactHooks },
    rules: { "react-hooks/rules-of-hooks": "error", "react-hooks/exhaustive-deps": "error" },
  },
  mayImport("policy/**", ["policy"]),
  mayImport("store/**", ["store"]),
  mayImport("settings/**", ["settings"]),
  mayImport("schema/**", ["schema", "settings", "store"]),
  ...subgraphsLowestFirst.map((name, rank) => subgraphImports(name, rank)),
  ...approvalsCoreFirst.flatMap(approvalsImports),
  mayImport("gateway/**", ["gateway", "subgraphs", "schema", "settings", "store", "policy"]),
  mayImport("gateway/mcp/**", ["gateway", "subgraphs", "schema", "client"]),
  mayImport("gateway/rest/**", ["gateway", "schema"]),
  mayImport("worker/**", ["worker", "client", "policy"]),
  mayImport("client/**", ["client", "policy"]),
  mayImport("console/**", ["console", "policy"]),
);
