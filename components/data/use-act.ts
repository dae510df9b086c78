import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { toast } from "sonner";
import type { Action } from "@/lib/schemas/dashboard";
import type { Refusal } from "@/lib/schemas/errors";
import { Intents } from "./intents";
import { unwrap } from "./unwrap";
import { useViewer } from "./use-viewer";

interface ActOptions<Input, Output> {
  /** The toast that says what happened. */
  success?: string | ((output: Output, input: Input) => string);
  onSuccess?(output: Output, input: Input): void;
  /** The caller shows `error` itself, as a form does, so no toast is needed. */
  inlineError?: boolean;
}

interface Act<Input, Output> {
  /** Never rejects: it gives undefined after a failure, or when the same request is already on its way. */
  run(input: Input): Promise<Output | undefined>;
  pending: boolean;
  data: Output | undefined;
  error: Refusal | null;
  reset(): void;
}

/** Runs a server action in the URL's environment, says how it went, and refreshes what is on screen. */
export function useAct<Input, Output>(
  action: Action<Input, Output>,
  { success, onSuccess, inlineError }: ActOptions<Input, Output> = {},
): Act<Input, Output> {
  const { id: viewerId, environment } = useViewer();
  const client = useQueryClient();
  const [intents] = useState(() => new Intents());
  const mutation = useMutation({
    mutationFn: (call: { input: Input; request: string; idempotencyKey: string }) =>
      unwrap(action(call.input, { viewerId, environment, idempotencyKey: call.idempotencyKey })),
    onSuccess(output, { input }) {
      if (success) toast.success(typeof success === "string" ? success : success(output, input));
      onSuccess?.(output, input);
    },
    onError(error) {
      if (!inlineError) toast.error(error.message);
    },
    onSettled(_output, error, { request }) {
      intents.end(request, !error);
      void client.invalidateQueries();
    },
  });
  return {
    async run(input) {
      const request = JSON.stringify([environment, input]);
      const idempotencyKey = intents.begin(request);
      if (!idempotencyKey) return undefined;
      return mutation.mutateAsync({ input, request, idempotencyKey }).catch(() => undefined);
    },
    pending: mutation.isPending,
    data: mutation.data,
    error: mutation.error,
    reset: mutation.reset,
  };
}
