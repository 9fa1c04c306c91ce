function isInstalled() {
  try {
    return Boolean(require.resolve("@anthropic-ai/claude-agent-sdk"));
  } catch {
    return false;
  }
}

/** The Claude Agent SDK is an optional peer: its tests are skipped where it is absent, but never in CI. */
export const describeWithClaudeSdk = isInstalled() || process.env.CI === "true" ? describe : describe.skip;
