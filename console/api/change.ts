import { notifications } from "@mantine/notifications";
import { useMutation, type UseMutationResult } from "@tanstack/react-query";
import { useRef } from "react";
import { refresh } from "./cache";
import { type ApiError, inPlainWords, isOutage } from "./errors";
import type { Operation, ResultOf, VariablesOf } from "./graphql";
import { request } from "./request";

interface ChangeOptions<Result> {
  /** A toast to show when it has succeeded. */
  done?: string;
  /** The caller shows a refusal itself, with `<ErrorAlert>`, in place of a toast. */
  inline?: boolean;
  onSuccess?: (result: Result) => void;
  /** Takes the place of the toast. */
  onError?: (error: ApiError) => void;
  /** `onSuccess` loads another page, so there is nothing to read again. */
  leavesPage?: boolean;
}

export interface KeyedInput {
  idempotencyKey?: string | null;
}

export type Change<Mutation> = UseMutationResult<ResultOf<Mutation>, ApiError, VariablesOf<Mutation>>;

export function showFailure(error: ApiError): void {
  notifications.show({ message: inPlainWords(error), color: "red", autoClose: 8000 });
}

function useSending<Result, Variables>(
  send: (variables: Variables) => Promise<Result>,
  { done, inline, onSuccess, onError = showFailure, leavesPage }: ChangeOptions<Result>,
): UseMutationResult<Result, ApiError, Variables> {
  // The second click of a double click can come before the button is drawn as busy.
  const underWay = useRef<string>(null);
  const mutation = useMutation({
    mutationFn: send,
    onSuccess(result) {
      if (done) notifications.show({ message: done, color: "green", role: "status" });
      onSuccess?.(result);
    },
    onError(error) {
      if (!inline) onError(error);
    },
    async onSettled() {
      if (!leavesPage) await refresh();
      underWay.current = null;
    },
  });
  return {
    ...mutation,
    mutate(...args) {
      const sent = JSON.stringify(args[0]);
      if (underWay.current === sent) return;
      underWay.current = sent;
      mutation.mutate(...args);
    },
  };
}

/** `crypto.randomUUID` is missing over plain HTTP. */
function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/**
 * A mutation that takes `$input`, and happens once: after a lost reply, the same input goes with the same
 * idempotency key. Whatever comes of it, the screen is read again before it counts as finished.
 */
export function useChange<Result, Variables extends { input: KeyedInput }>(
  mutation: Operation<Result, Variables>,
  options: ChangeOptions<Result> = {},
): UseMutationResult<Result, ApiError, Variables> {
  const unanswered = useRef<{ sent: string; key: string }>(null);
  return useSending(async (variables: Variables) => {
    const sent = JSON.stringify(variables);
    const key = unanswered.current?.sent === sent ? unanswered.current.key : newKey();
    try {
      unanswered.current = null;
      return await request(mutation, { ...variables, input: { ...variables.input, idempotencyKey: key } });
    } catch (error) {
      if (isOutage(error as ApiError)) unanswered.current = { sent, key };
      throw error;
    }
  }, options);
}

/** As `useChange`, for the few that take no key: logging in and out, passwords, and this device's notices. */
export function useUnkeyedChange<Result, Variables>(
  mutation: Operation<Result, Variables>,
  options: ChangeOptions<Result> = {},
): UseMutationResult<Result, ApiError, Variables> {
  return useSending((variables: Variables) => request(mutation, variables), options);
}
