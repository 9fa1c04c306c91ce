// Packages that ship only as ES modules, which jest has to transform.
const esModules = ["unbash", "sql-template-tag"];

module.exports = {
  roots: ["<rootDir>/test"],
  testMatch: ["**/*.test.ts"],
  transform: { "\\.[jt]sx?$": "@swc/jest" },
  transformIgnorePatterns: [`/node_modules/(?!(${esModules.join("|")})/)`],
  globalSetup: "<rootDir>/test/support/global-setup.ts",
  globalTeardown: "<rootDir>/test/support/global-teardown.ts",
  setupFilesAfterEnv: ["<rootDir>/test/support/cleanup.ts"],
  testTimeout: 90_000,
  maxWorkers: 3,
};
