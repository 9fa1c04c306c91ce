import type DataLoader from "dataloader";
import type { Logger } from "pino";
import type { Queryable, Store, Transaction } from "../store";
import { authenticate, type Credential, findPerson } from "./authentication";
import { type Caller, isCaller, isRunner, type Runner, type Viewer } from "./access/viewer";
import { unauthorized } from "./errors";
import type { Settings } from "../settings";

export interface Services {
  store: Store;
  settings: Settings;
  log: Logger;
}

export interface RequestFacts {
  id: string;
  credential: Credential | null;
  /** Whether it has `X-Requested-With` and did not come from another site. */
  fromOwnPage: boolean;
  /** The client's IP address, if it came by HTTP. */
  ipAddress?: string;
  /** Whether the HTTP client has stopped waiting for its answer. */
  clientHasLeft?: () => boolean;
  /** Aborts when the server drains, and for a stream or long poll when the client has left. */
  signal: AbortSignal;
  /** Set while the request is a long poll. */
  poll?: LongPollState;
}

/** What all the runs of one long poll share. */
export interface LongPollState {
  /** One that sleeps has yet to choose its last answer. */
  isAsleep: boolean;
  /**
   * Says that a transaction is doing something for it as it sleeps. It then runs again while that commits, even if
   * its signal aborts, and throws that run's answer away if the commit fails.
   */
  wakeFor: (tx: Transaction) => void;
  ended: Promise<void>;
}

/** Throws unless the caller has some access. */
export type AccessCheck = (ctx: RequestContext) => Promise<void>;

/** Everything that one request knows. Nothing in it outlives the request, so access is never cached. */
export class RequestContext {
  readonly store: Store;
  readonly settings: Settings;
  readonly loaders = new Map<object, DataLoader<string, unknown>>();
  /** Whether the caller may follow a reference, by its rule and id. A list may name one agent a hundred times. */
  readonly followable = new Map<string, Promise<boolean>>();
  /** What to do with the login cookie: set it to `secret`, or clear it if that is null. */
  readonly cookie: { secret?: string | null } = {};
  /** The checks that the running mutation has passed, for `confirmAccess`. Null outside a mutation. */
  passedChecks: AccessCheck[] | null = null;

  private constructor(
    readonly services: Services,
    readonly request: RequestFacts,
    readonly viewer: Viewer | null,
    /** What loaders read from. */
    readonly db: Queryable = services.store,
  ) {
    this.store = services.store;
    this.settings = services.settings;
  }

  static async create(services: Services, request: RequestFacts): Promise<RequestContext> {
    const viewer = request.credential && (await authenticate(services, request.credential));
    return new RequestContext(services, request, viewer);
  }

  /**
   * For a channel that has itself established who is acting, such as Slack. In place of a credential,
   * `checkChannel` is tried under a write's lock, and throws if the channel no longer speaks for that person.
   */
  static async forPerson(
    services: Services,
    userId: string,
    requestId: string,
    checkChannel: AccessCheck,
  ): Promise<RequestContext> {
    const request = {
      id: requestId,
      credential: null,
      fromOwnPage: false,
      signal: new AbortController().signal,
    };
    const ctx = new RequestContext(services, request, await findPerson(services.store, userId));
    ctx.passedChecks = [checkChannel];
    return ctx;
  }

  /** The same viewer with nothing loaded, for the next event of a stream or run of a long poll. */
  fork(changes?: Partial<RequestFacts>): RequestContext {
    const request = changes ? { ...this.request, ...changes } : this.request;
    return new RequestContext(this.services, request, this.viewer);
  }

  /** The same viewer with nothing loaded, whose loaders read inside the transaction. */
  within(tx: Transaction): RequestContext {
    return new RequestContext(this.services, this.request, this.viewer, tx);
  }

  /** For after a change, which may have outdated all that was read. */
  forgetLoaded(): void {
    this.loaders.clear();
    this.followable.clear();
  }

  get log(): Logger {
    return this.services.log.child({ requestId: this.request.id });
  }

  /** The person or key that is asking. */
  get caller(): Caller {
    if (!isCaller(this.viewer)) throw unauthorized();
    return this.viewer;
  }

  /** The running agent that is asking. */
  get runner(): Runner {
    if (!isRunner(this.viewer)) throw unauthorized();
    return this.viewer;
  }
}
