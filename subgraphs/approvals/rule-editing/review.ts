// Everything that is found wrong with a rules file before it is saved.
import { setImmediate as yieldToOthers } from "node:timers/promises";
import {
  MAX_ISSUES,
  didYouMean,
  type Issue,
  type RuleSet,
  runTests,
  warningsOn,
} from "../../../policy/team-rules";
import { ApiError, Field, Int, ObjectType } from "../../../schema";
import { type Queryable, sql } from "../../../store";
import { compileYielding } from "../team-rules/compile";

/** How many of the newest calls are searched for tools' names. */
const RECENT_CALLS = 20_000;

@ObjectType("Something that is said of one line of a rules file.")
export class RulesIssue implements Issue {
  @Field(() => Int, "The line, from 1.") line!: number;
  @Field(() => String, "What is wrong there.") message!: string;
}

export function refusalOf(issues: Issue[]): ApiError {
  const message = issues
    .slice(0, 3)
    .map(({ line, message }) => `Line ${line}: ${message}`)
    .join(" ");
  return new ApiError("BAD_REQUEST", message, { issues: issues.slice(0, MAX_ISSUES) });
}

export async function compileOrRefuse(source: string): Promise<RuleSet> {
  const { ruleSet, issues } = await compileYielding(source);
  if (issues) throw refusalOf(issues);
  return ruleSet;
}

async function failingTests(ruleSet: RuleSet): Promise<Issue[]> {
  const failures: Issue[] = [];
  for (const failure of runTests(ruleSet)) {
    if (failure && failures.push(failure) === MAX_ISSUES) break;
    await yieldToOthers();
  }
  return failures;
}

export interface NamedTeam {
  name: string;
  teamId: string;
  ruleIds: string[];
}

/** The teams that the rules name, by each name that they use, and the names that no team has. */
export async function findNamedTeams(
  db: Queryable,
  workspaceId: string,
  { teams: mentions }: RuleSet,
): Promise<{ teams: NamedTeam[]; issues: Issue[] }> {
  // A team that people made goes before the holding team, whose name it may share.
  const all = await db.rows<{ id: string; name: string }>(
    sql`SELECT id, name FROM teams WHERE workspace_id = ${workspaceId} ORDER BY holding DESC`,
  );
  const idsByName = new Map(all.map(({ id, name }) => [name.toLowerCase(), id]));
  const teams = new Map<string, NamedTeam>();
  const issues: Issue[] = [];
  for (const { name, rule, line } of mentions) {
    const teamId = idsByName.get(name.toLowerCase());
    if (teamId) teams.set(name, { name, teamId, ruleIds: [...(teams.get(name)?.ruleIds ?? []), rule] });
    else if (issues.length < MAX_ISSUES)
      issues.push({
        line,
        message: `There is no team \`${name}\`.${didYouMean(
          name,
          all.map((team) => team.name),
        )}`,
      });
  }
  return { teams: [...teams.values()], issues: issues.sort((left, right) => left.line - right.line) };
}

/** What keeps a file that compiles from being saved. */
export async function findFaults(db: Queryable, workspaceId: string, ruleSet: RuleSet): Promise<Issue[]> {
  return [...(await findNamedTeams(db, workspaceId, ruleSet)).issues, ...(await failingTests(ruleSet))];
}

export async function findWarnings(db: Queryable, workspaceId: string, ruleSet: RuleSet): Promise<Issue[]> {
  const known = await db.one<{ tools: string[]; agents: string[]; requestTtlSeconds: number }>(sql`
    SELECT ARRAY(
      SELECT name FROM declared_tools WHERE workspace_id = ${workspaceId}
      UNION SELECT 'mcp__' || server || '__' || name FROM seen_tools WHERE workspace_id = ${workspaceId}
      UNION (SELECT tool FROM calls WHERE workspace_id = ${workspaceId} ORDER BY created_at DESC LIMIT ${RECENT_CALLS})
    ) AS tools, ARRAY(SELECT slug FROM agents WHERE workspace_id = ${workspaceId}) AS agents,
    (SELECT request_ttl_seconds FROM workspaces WHERE id = ${workspaceId})`);
  return warningsOn(ruleSet, known);
}
