// The authorization directives: how each reads in the SDL and in a description, and what it checks.
import {
  DirectiveLocation,
  GraphQLBoolean,
  GraphQLDirective,
  GraphQLEnumType,
  GraphQLList,
  GraphQLNonNull,
  GraphQLString,
  type GraphQLFieldConfigArgumentMap,
} from "graphql";
import type { RequestContext } from "../context";
import { enumDefinition, enumName } from "../enums";
import { forbidden, notFound, unauthorized } from "../errors";
import { checkAgentAccess } from "./agent-access";
import type { AgentAccessLevel } from "./matrix";
import { checkRequestAccess, type RequestAccessLevel } from "./request-access";
import { checkSessionAccess, type SessionAccessLevel } from "./session-access";
import { checkScope, type CredentialKind, isCaller, type Role, type Scope } from "./viewer";
import { checkReceiptAccess, checkRole, checkTeamAccess, WHO_HAS_ROLE } from "./workspace-access";

/** Reads the argument at a dotted path or, given no path, the id of the object that holds the field. */
export type FindId = (path?: string) => string | undefined;

export interface AccessDirective<Args = never> {
  definition: GraphQLDirective;
  describe: (args: Args) => string;
  /** The part of the rule that looks at the credential alone, and so comes before any input is examined. */
  checkViewer?: (args: Args, ctx: RequestContext) => void | Promise<void>;
  checkTarget?: (args: Args, ctx: RequestContext, find: FindId) => Promise<void>;
  /** Whether a mutation with this rule has its target checked only under its write's lock, for speed. */
  waitsForLock?: (args: Args) => boolean;
}

function define(name: string, description: string, args: GraphQLFieldConfigArgumentMap): GraphQLDirective {
  const locations = [DirectiveLocation.FIELD_DEFINITION, DirectiveLocation.OBJECT];
  return new GraphQLDirective({ name, description, args, locations });
}

const oneOf = (name: string): GraphQLNonNull<GraphQLEnumType> =>
  new GraphQLNonNull(new GraphQLEnumType(enumDefinition(name)));
const someOf = (name: string): GraphQLNonNull<GraphQLList<GraphQLNonNull<GraphQLEnumType>>> =>
  new GraphQLNonNull(new GraphQLList(oneOf(name)));
const pathTo = (what: string): GraphQLFieldConfigArgumentMap[string] => ({
  type: GraphQLString,
  description: `The dotted path of the argument that holds ${what}.`,
});
const either = (values: string[]): string => values.map(enumName).join(" or ");
const levelText = (type: string, level: string): string =>
  enumDefinition(type).values[enumName(level)]?.description ?? "";

export const publicDirective: AccessDirective<{ setsCookie?: boolean }> = {
  definition: define("public", "Needs no credential.", {
    setsCookie: {
      type: GraphQLBoolean,
      description: "It logs in, so another site must not be able to ask for it.",
    },
  }),
  describe: ({ setsCookie }) => (setsCookie ? "anyone, with the header `X-Requested-With`" : "anyone"),
  checkViewer({ setsCookie }, { request }) {
    if (setsCookie && !request.fromOwnPage) {
      throw forbidden(
        "cross_site",
        "Logging in needs the header X-Requested-With, and cannot come from another site.",
      );
    }
  },
};

export const credentialDirective: AccessDirective<{ kinds: CredentialKind[] }> = {
  definition: define(
    "credential",
    "Needs one of these kinds of credential. Without it, a login or any key will do.",
    {
      kinds: { type: someOf("CredentialKind"), description: "The kinds that are accepted." },
    },
  ),
  describe: ({ kinds }) => `a credential of kind ${either(kinds)}`,
  checkViewer({ kinds }, { viewer }) {
    if (viewer && kinds.includes(viewer.kind)) return;
    throw isCaller(viewer) && kinds.includes("login")
      ? forbidden("scope", "A key cannot do this. Log in.")
      : unauthorized();
  },
};

const scopeDirective: AccessDirective<{ any: Scope[] }> = {
  definition: define("scope", "Needs a login or a key, with one of these scopes if any are listed.", {
    any: { type: someOf("Scope"), description: "The scopes, of which one is enough." },
  }),
  describe: ({ any }) => (any.length > 0 ? `the scope ${either(any)}` : "a login or any key"),
  checkViewer: ({ any }, { caller }) => checkScope(caller, ...any),
};

const workspaceRoleDirective: AccessDirective<{ atLeast: Role; id?: string }> = {
  definition: define("workspaceRole", "Needs a person with this role, or their personal key.", {
    atLeast: { type: oneOf("Role"), description: "The lowest role that is enough." },
    id: pathTo("a workspace's id, which must be the caller's own"),
  }),
  describe: ({ atLeast }) => WHO_HAS_ROLE[atLeast],
  checkViewer: ({ atLeast }, ctx) => checkRole(ctx, atLeast),
  async checkTarget({ id }, { caller }, find) {
    const named = id && find(id);
    if (named !== undefined && named.toLowerCase() !== caller.workspaceId) throw notFound("workspace");
  },
};

export interface AgentPaths {
  id?: string;
  slug?: string;
  release?: string;
  ofBinding?: true;
}

const agentAccessDirective: AccessDirective<{ level: AgentAccessLevel } & AgentPaths> = {
  definition: define(
    "agentAccess",
    "Applies the visibility matrix to this agent, or to the one that is named.",
    {
      level: { type: oneOf("AgentAccessLevel"), description: "The column of the matrix." },
      id: pathTo("the agent's id"),
      slug: pathTo("the agent's slug"),
      release: pathTo("the id of one of the agent's releases"),
      ofBinding: {
        type: GraphQLBoolean,
        description: "This is a credential binding, and the agent is its own.",
      },
    },
  ),
  describe: ({ level }) => `${enumName(level)} on the agent, by the visibility matrix`,
  async checkTarget({ level, ofBinding, ...paths }, ctx, find) {
    if (ofBinding) return checkAgentAccess(ctx, level, "binding", find() ?? "");
    const ways = (["id", "slug", "release"] as const).filter((way) => paths[way]);
    for (const way of ways.length > 0 ? ways : ["id" as const]) {
      const key = find(paths[way]);
      if (key !== undefined) await checkAgentAccess(ctx, level, way, key);
    }
  },
};

export interface SessionPaths {
  id?: string;
}

const sessionAccessDirective: AccessDirective<{ level: SessionAccessLevel } & SessionPaths> = {
  definition: define("sessionAccess", "Needs access to this session, or to the one that is named.", {
    level: { type: oneOf("SessionAccessLevel"), description: "What the caller must be allowed." },
    id: pathTo("the session's id"),
    request: { ...pathTo("a request's id"), deprecationReason: "No field has it. See @requestAccess." },
  }),
  describe: ({ level }) => `${enumName(level)} on the session (${levelText("SessionAccessLevel", level)})`,
  checkTarget: ({ level, id }, ctx, find) => checkSessionAccess(ctx, level, find(id) ?? ""),
};

const requestAccessDirective: AccessDirective<{ level: RequestAccessLevel; id: string }> = {
  definition: define("requestAccess", "Needs access to the request that is named.", {
    level: { type: oneOf("RequestAccessLevel"), description: "What the caller must be allowed." },
    id: pathTo("the request's id"),
  }),
  describe: ({ level }) => `${enumName(level)} on the request (${levelText("RequestAccessLevel", level)})`,
  checkTarget: ({ level, id }, ctx, find) => checkRequestAccess(ctx, level, find(id) ?? ""),
  waitsForLock: ({ level }) => level === "answer",
};

const teamAccessDirective: AccessDirective<{ inside?: boolean; id?: string }> = {
  definition: define(
    "teamAccess",
    "Needs this team, or the one that is named, to be of the caller's workspace.",
    {
      inside: {
        type: GraphQLBoolean,
        description: "Also needs a member of the team, or a workspace owner or admin.",
      },
      id: pathTo("the team's id"),
    },
  ),
  describe: ({ inside }) =>
    inside ? "a member of the team, or a workspace owner or admin" : "a team of the caller's workspace",
  checkTarget: ({ inside = false, id }, ctx, find) => checkTeamAccess(ctx, inside, find(id) ?? ""),
};

const receiptAccessDirective: AccessDirective<{ id: string }> = {
  definition: define("receiptAccess", "Needs access to what the receipt is about.", {
    id: pathTo("the receipt's id"),
  }),
  describe: () =>
    "SEE on the session that it is about (for one's own answer, on its request), or READ_SETTINGS on its agent with the scope WORKSPACE_MANAGE; " +
    "for any other receipt, whoever acted or a workspace owner or admin",
  checkTarget: ({ id }, ctx, find) => checkReceiptAccess(ctx, find(id) ?? ""),
};

/** In the order in which they are checked. */
export const ACCESS_DIRECTIVES: AccessDirective[] = [
  publicDirective,
  credentialDirective,
  scopeDirective,
  workspaceRoleDirective,
  agentAccessDirective,
  sessionAccessDirective,
  requestAccessDirective,
  teamAccessDirective,
  receiptAccessDirective,
];
