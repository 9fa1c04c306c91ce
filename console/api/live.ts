import { print } from "@0no-co/graphql.web";
import { CloseCode, createClient } from "graphql-ws";
import { useSyncExternalStore } from "react";
import { recheckViewer, refresh } from "./cache";
import { ApiError, type WireError } from "./errors";
import type { Operation } from "./graphql";

/** While it is `polling`, the server answers queries but no socket reaches it, as behind some proxies. */
export type ConnectionState = "connecting" | "live" | "polling" | "lost";

const PING_EVERY_MS = 10_000;
const PONG_WITHIN_MS = 5_000;
const LONGEST_RETRY_MS = 4_000;
const RESUBSCRIBE_MS = 1_000;
const POLL_MS = 2_000;

let state: ConnectionState = "connecting";
/** Subscriptions that the server has failed, and that wait to be sent again. */
const failing = new Set<object>();
let pollAnswered = false;
let pongTimer: number | undefined;
const watchers = new Set<() => void>();

function announce(): void {
  watchers.forEach((watcher) => watcher());
}

function setState(next: ConnectionState): void {
  state = next;
  announce();
}

function watch(watcher: () => void): () => void {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

function isLive(): boolean {
  return state === "live" && failing.size === 0;
}

export function useConnection(): ConnectionState {
  return useSyncExternalStore(watch, () => {
    if (isLive()) return "live";
    return pollAnswered ? "polling" : failing.size > 0 ? "lost" : state;
  });
}

const client = createClient({
  url: `${location.origin.replace(/^http/, "ws")}/graphql`,
  keepAlive: PING_EVERY_MS,
  connectionAckWaitTimeout: PING_EVERY_MS,
  retryAttempts: Infinity,
  shouldRetry: () => true,
  retryWait(retries) {
    const delay = Math.min(250 * 2 ** retries, LONGEST_RETRY_MS) * (0.5 + Math.random() / 2);
    return new Promise((resolve) => setTimeout(resolve, delay));
  },
  on: {
    connected() {
      if (state === "lost") void refresh();
      pollAnswered = false;
      setState("live");
    },
    closed(event) {
      const { code } = event as CloseEvent;
      clearTimeout(pongTimer);
      if (code === CloseCode.Forbidden) recheckViewer();
      setState(code === 1000 ? "connecting" : "lost");
    },
    // A phone that changes network leaves a socket that looks open and carries nothing.
    ping(received) {
      if (!received) pongTimer = window.setTimeout(() => client.terminate(), PONG_WITHIN_MS);
    },
    pong(received) {
      if (received) clearTimeout(pongTimer);
    },
  },
});

interface Follower<Result, Variables> {
  /** Called each time that the subscription is sent, and gives its variables, such as a cursor to resume from. */
  begin: () => Variables;
  next: (result: Result) => void;
  /** The viewer may not follow it, or no longer. */
  refused?: (error: ApiError) => void;
}

/** Follows a subscription across lost connections and restarts, until the returned function is called. */
export function follow<Result, Variables>(
  subscription: Operation<Result, Variables>,
  { begin, next, refused }: Follower<Result, NoInfer<Variables>>,
): () => void {
  let unsubscribe: () => void;
  let timer: number | undefined;
  let stopped = false;

  function again(): void {
    clearTimeout(timer);
    if (!stopped) timer = window.setTimeout(subscribe, RESUBSCRIBE_MS);
  }

  function failed(errors: unknown): void {
    const error = Array.isArray(errors) ? new ApiError(errors[0] as WireError) : null;
    if (error?.code === "UNAUTHORIZED") recheckViewer();
    if (error?.code === "NOT_FOUND" || error?.code === "FORBIDDEN") {
      stop();
      return refused?.(error);
    }
    if (!stopped) failing.add(subscribe);
    announce();
    again();
  }

  function subscribe(): void {
    if (failing.delete(subscribe)) announce();
    const payload = {
      query: print(subscription),
      get variables() {
        return begin() as Record<string, unknown>;
      },
    };
    unsubscribe = client.subscribe<Result>(payload, {
      next({ data, errors }) {
        if (data) return next(data);
        // To go on would skip an event, so start over from the last good one.
        unsubscribe();
        failed(errors);
      },
      error: failed,
      complete: again,
    });
  }

  function stop(): void {
    stopped = true;
    if (failing.delete(subscribe)) announce();
    clearTimeout(timer);
    unsubscribe();
  }

  subscribe();
  return stop;
}

/** Stands in for a subscription whenever the socket is down, until the returned function is called. */
export function pollWhileDown<Result>(
  read: () => Promise<Result>,
  next: (result: Result) => void,
): () => void {
  let timer = window.setTimeout(poll, POLL_MS);
  let stopped = false;

  async function poll(): Promise<void> {
    const result = isLive() ? undefined : await read().catch(() => undefined);
    if (stopped) return;
    // Once the socket is back, what it has sent may be newer than this.
    if (!isLive()) {
      if (result !== undefined) next(result);
      pollAnswered = result !== undefined;
      announce();
    }
    timer = window.setTimeout(poll, POLL_MS);
  }

  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}
