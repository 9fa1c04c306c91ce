import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import type { ApiError } from "./errors";

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: ApiError;
  }
}

export const VIEWER_KEY = ["viewer"];

/** Asks the server who is logged in. If nobody is any more, the login form takes the page's place. */
export function recheckViewer(): void {
  void queryClient.invalidateQueries({ queryKey: VIEWER_KEY }, { cancelRefetch: false });
}

function onError(error: ApiError): void {
  if (error.code === "UNAUTHORIZED") recheckViewer();
}

export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError }),
  mutationCache: new MutationCache({ onError }),
  defaultOptions: {
    queries: {
      networkMode: "always",
      retry: (failures, error) => error.code === "BACKEND_UNAVAILABLE" && failures < 1,
    },
    // By default a change made offline waits, and is sent later. An approval must never be.
    mutations: { networkMode: "always" },
  },
});

/** Reads again all that is on the screen, but for what a subscription keeps `live`. */
export function refresh(): Promise<void> {
  return queryClient.invalidateQueries({ predicate: ({ meta }) => !meta?.live });
}
