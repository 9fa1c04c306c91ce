// Typed ways to put the authorization directives on a resolver, field or type.
import { Directive } from "type-graphql";
import { enumName } from "../enums";
import type { AgentPaths, SessionPaths } from "./directives";
import type { AgentAccessLevel } from "./matrix";
import type { RequestAccessLevel } from "./request-access";
import type { SessionAccessLevel } from "./session-access";
import type { CredentialKind, Role, Scope } from "./viewer";

type Guard = ClassDecorator & MethodDecorator & PropertyDecorator;

function guard(name: string, enums: Record<string, string | string[]>, literals: object = {}): Guard {
  const args = [
    ...Object.entries(enums).map(([key, value]) =>
      Array.isArray(value) ? `${key}: [${value.map(enumName).join()}]` : `${key}: ${enumName(value)}`,
    ),
    ...Object.entries(literals).map(([key, value]) => `${key}: ${JSON.stringify(value)}`),
  ];
  return Directive(args.length > 0 ? `@${name}(${args.join()})` : `@${name}`);
}

export function Public(options?: { setsCookie: true }): Guard {
  return guard("public", {}, options);
}

export function ByCredential(...kinds: CredentialKind[]): Guard {
  return guard("credential", { kinds });
}

/** One of the scopes is enough. With none, any login or key is. */
export function Scoped(...any: Scope[]): Guard {
  return guard("scope", { any });
}

export function WorkspaceRole(atLeast: Role, paths?: { id: string }): Guard {
  return guard("workspaceRole", { atLeast }, paths);
}

/** With no path, it is about the object that holds the field. A path to an absent argument checks nothing. */
export function AgentAccess(level: AgentAccessLevel, paths?: AgentPaths): Guard {
  return guard("agentAccess", { level }, paths);
}

export function SessionAccess(level: SessionAccessLevel, paths?: SessionPaths): Guard {
  return guard("sessionAccess", { level }, paths);
}

export function RequestAccess(level: RequestAccessLevel, paths: { id: string }): Guard {
  return guard("requestAccess", { level }, paths);
}

export function TeamAccess(options?: { inside?: true; id?: string }): Guard {
  return guard("teamAccess", {}, options);
}

export function ReceiptAccess(paths: { id: string }): Guard {
  return guard("receiptAccess", {}, paths);
}
