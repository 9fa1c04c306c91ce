const AGENT = { name: "Countersign agent", email: "agent@countersign.invalid" };

export const GIT_IDENTITY = {
  GIT_AUTHOR_NAME: AGENT.name,
  GIT_AUTHOR_EMAIL: AGENT.email,
  GIT_COMMITTER_NAME: AGENT.name,
  GIT_COMMITTER_EMAIL: AGENT.email,
};

/** All that an agent's command finds in its environment. Nothing of the worker's own is passed on. */
export function agentEnvironment(path: string, home: string): Record<string, string> {
  return { PATH: path, HOME: home, LANG: "C.UTF-8", npm_config_update_notifier: "false", ...GIT_IDENTITY };
}
