import { fixedRuleOfAuto } from "./auto";
import { asCall, type InspectedCall } from "./call";
import { placeOf, withPlace } from "./confinement";
import { decision, decisionOn, firstOf, type Row, strictest } from "./decision";
import { type Effects, gravest, gravestOf, isPush, readsSecret, TRAITS } from "./effects";
import { withinFolders } from "./folders";
import { houseQuestion } from "./house";
import { pushApproval } from "./push";
import { byRange } from "./range";
import { REFUSALS } from "./refusals";
import type { Decision, Rules } from "./types";
import { SESSION_ROWS } from "./session-rows";
import { allowedPush, allowingRules } from "./team-rules/allow";
import { teamDecision, teamDenial, teamQuestion, withWatched } from "./team-rules/verdict";
import { cardPermission, countsAs, isBuiltinTool, namedPermission, operationOf } from "./tools";
import { quoted } from "./visible";
import { whenWatching } from "./watching";

const DENIALS: Row[] = [...REFUSALS, teamDenial];
const ORDINARY: Row[] = [failedInspection, alwaysAsks, bypass, remoteSubagent, declaredTool, undeclaredTool];

/** The verdict on a call. It touches nothing, and an error while deciding is a denial. */
export function decide(subject: InspectedCall | Effects, rules: Rules): Decision {
  try {
    const given = asCall(subject);
    const call = { ...given, effects: withinFolders(given.effects, rules) };
    return withWatched(verdictOn(call, rules), rules, (enforced) => verdictOn(call, enforced));
  } catch (error) {
    return failure(error);
  }
}

/** The denials that are checked again when an approved call starts. */
export function denialAtStart(subject: InspectedCall | Effects, rules: Rules): Decision | null {
  try {
    return firstOf(DENIALS, asCall(subject), rules);
  } catch (error) {
    return failure(error);
  }
}

function verdictOn(call: InspectedCall, rules: Rules): Decision {
  const decided = firstOf([...DENIALS, fixedRuleOfAuto], call, rules) ?? questionOrAllow(call, rules);
  if (decided.verdict === "deny") return decided;
  return (
    firstOf(SESSION_ROWS, call, rules) ??
    withPlace(withClassification(decided, rules), placeOf(call.effects, rules))
  );
}

/** A team's question holds in every mode, and nothing remembered lifts it. */
function questionOrAllow(call: InspectedCall, rules: Rules): Decision {
  const push = pushOrRepositoryTool(call, rules);
  const builtIn = push ?? ordinaryCall(call, rules);
  const question = teamQuestion(call, rules, builtIn);
  if (question) return withoutAsking(question, rules);
  return push ?? withMemory(builtIn, call.effects, rules);
}

function failure(error: unknown): Decision {
  return decision("deny", "error", `The call could not be judged: ${quoted(String(error))}.`);
}

function pushOrRepositoryTool(call: InspectedCall, rules: Rules): Decision | null {
  const asked = pushApproval(call.effects, rules);
  if (!asked) return null;
  const allowing =
    asked.rule === "push_approval" && asked.approvals === 1 && allowedPush(call.effects, rules);
  const unwatched = allowing ? teamDecision(allowing) : asked;
  const approval = unwatched.approvals > 1 ? unwatched : whenWatching(unwatched, rules);
  if (call.kind === "shell") return strictest(approval, ordinaryCall(call, rules));
  const question = alwaysAsks(call, rules);
  return strictest(approval, question && withoutAsking(question, rules));
}

function ordinaryCall(call: InspectedCall, rules: Rules): Decision {
  const decided = firstOf(ORDINARY, call, rules) ?? byRange(call.effects, rules);
  if (rules.watching) return withoutAsking(alwaysAsks(call, rules) ?? whenWatching(decided, rules), rules);
  return withoutAsking(decided, rules);
}

function alwaysAsks({ tool, effects }: InspectedCall, rules: Rules): Decision | null {
  const approvals = rules.declared?.approvals ?? 1;
  if (approvals > 1) {
    const reason = `${quoted(tool)} needs the approval of ${approvals} people.`;
    return { ...decision("ask", "several_approvals", reason), approvals };
  }
  const house = houseQuestion(effects, rules.house);
  if (house || namedPermission(tool, rules.toolPolicy) !== "ask") return house;
  return decision("ask", "tool_policy_ask", `The agent's card asks before each ${quoted(tool)} call.`);
}

/** An error is never an allow, so neither a mode that never asks nor a classifier may answer for it. */
function failedInspection({ effects }: InspectedCall, { mode }: Rules): Decision | null {
  const failed = gravestOf(effects, ["inspection_failed"]);
  return failed && decisionOn(failed, mode === "auto" ? "deny" : "ask", "inspection_failed");
}

function bypass(_call: InspectedCall, { mode }: Rules): Decision | null {
  return mode === "bypassPermissions" ? decision("allow", "bypass", "The session's mode never asks.") : null;
}

/** Starting a subagent counts as a read only because each of its calls is judged. */
function remoteSubagent({ effects }: InspectedCall): Decision | null {
  const remote = gravestOf(effects, ["remote_subagent"]);
  return remote && decisionOn(remote, "ask", "remote_subagent");
}

function declaredTool({ tool }: InspectedCall, rules: Rules): Decision | null {
  const operation = operationOf(tool, rules);
  if (operation === null) return null;
  if (operation === "read") return decision("allow", "declared_read", `${quoted(tool)} only reads.`);
  return (
    allowedByTeam(rules) ?? {
      ...decision("ask", "declared_write", `${quoted(tool)} would ${operation} something.`),
      autoApprovable: rules.writes === "auto_approve" && rules.mode !== "plan",
    }
  );
}

function undeclaredTool({ tool }: InspectedCall, rules: Rules): Decision | null {
  const { mode, toolPolicy } = rules;
  if (isBuiltinTool(countsAs(tool))) return null;
  if (mode !== "plan" && cardPermission(tool, toolPolicy) === "allow") {
    return decision("allow", "tool_policy_allow", `The agent's card allows ${quoted(tool)}.`);
  }
  const reason = `Nobody has declared what ${quoted(tool)} does.`;
  return allowedByTeam(rules) ?? decision(mode === "auto" ? "classify" : "ask", "undeclared_tool", reason);
}

function allowedByTeam(rules: Rules): Decision | null {
  const [allowing] = allowingRules(rules);
  return allowing ? teamDecision(allowing) : null;
}

function withoutAsking(decided: Decision, { mode }: Rules): Decision {
  if (mode !== "dontAsk" || decided.verdict !== "ask") return decided;
  const reason = `${decided.reason} The session's mode denies what would ask.`;
  return { ...decided, verdict: "deny", reason, autoApprovable: false };
}

function withClassification(decided: Decision, { classification }: Rules): Decision {
  return decided.verdict === "classify" ? { ...decided, ...classification } : decided;
}

function withMemory(decided: Decision, effects: Effects, rules: Rules): Decision {
  if (decided.verdict !== "ask" || !mayBeRemembered(decided, effects, rules)) return decided;
  if (!rules.remembered) return { ...decided, rememberable: true };
  return decision("allow", "remembered", "Someone allowed this call for the rest of the session.");
}

function mayBeRemembered({ approvals, rule }: Decision, effects: Effects, rules: Rules): boolean {
  return (
    approvals === 1 &&
    rule !== "house_ask" &&
    placeOf(effects, rules) !== "outside" &&
    (rules.sandboxed || !isPush(effects)) &&
    !readsSecret(effects) &&
    !gravestOf(effects, ["secret_write"]) &&
    !gravest(effects, ({ kind }) => TRAITS[kind].blind === true)
  );
}
