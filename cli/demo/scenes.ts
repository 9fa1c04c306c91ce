export interface Step {
  tool: string;
  input: object;
  /** With `--yes`, the reason for denying it. */
  objection?: string;
}

/** One turn of the agent, whose calls are proposed together. */
export interface Scene {
  title: string;
  steps: Step[];
}

const CREATE_TASK = "mcp__tasks__create_task";

export const DECLARED_TOOLS = [
  {
    name: CREATE_TASK,
    operation: "create",
    summary_template: "Create task '{title}' for {assignee}, due {due}",
    link_path: "/url",
  },
];

export const TEAM_RULES = `version: 1
rules:
  - id: large-budgets
    tools: [${CREATE_TASK}]
    when: input.budget > 500
    then: ask
    reason: Budgets over 500 need two from Finance.
    approvers: [{ team: Finance, count: 2 }]`;

export const COSTLY_STEP: Step = {
  tool: CREATE_TASK,
  input: { title: "Buy a server", assignee: "Sam", due: "June", budget: 900 },
};

export const SCENES: Scene[] = [
  {
    title: "The agent reads a file in its workspace",
    steps: [{ tool: "Read", input: { file_path: "README.md" } }],
  },
  {
    title: "It tries a tool that its profile blocks",
    steps: [{ tool: "WebFetch", input: { url: "https://example.com" } }],
  },
  {
    title: "It proposes a risky command",
    steps: [{ tool: "Bash", input: { command: "rm README.md && git status --short" } }],
  },
  {
    title: "It proposes three tasks together, in a tracker that it reaches over MCP",
    steps: [
      { tool: CREATE_TASK, input: { title: "Renew domain", assignee: "Sam", due: "Friday" } },
      { tool: CREATE_TASK, input: { title: "Write a new README", assignee: "Ada", due: "Monday" } },
      {
        tool: CREATE_TASK,
        input: { title: "Delete old backups", assignee: "Sam", due: "today" },
        objection: "We keep backups for a year.",
      },
    ],
  },
];
