import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { Fact, Facts } from "@/components/ui/facts";
import { ObjectLink } from "./field-list";

/** What holds for every call. */
export function Basics({ baseUrl }: { baseUrl: string }): ReactNode {
  return (
    <Card id="basics" title="Basics">
      <Facts className="max-sm:gap-x-3">
        <Fact label="Base URL">
          <Code>{baseUrl}</Code>
        </Fact>
        <Fact label="Keys">
          Send <Code>Authorization: Bearer hw_live_…</Code>. The key decides the environment, and may be tied to one
          tenant. Admins create keys in Settings.
        </Fact>
        <Fact label="Requests">
          JSON. An unknown field or parameter is refused by name. Times are ISO 8601. In the examples, replace the words
          in capitals.
        </Fact>
        <Fact label="Lists">
          Newest first. Pass a page's <Code>nextCursor</Code> as <Code>cursor</Code> to get the next.
        </Fact>
        <Fact label="Errors">
          Each is an <ObjectLink name="Error" /> whose message names the field and the cure. If it is{" "}
          <Code>retryable</Code>, wait for <Code>Retry-After</Code> and repeat it with the same{" "}
          <Code>Idempotency-Key</Code>.
        </Fact>
        <Fact label="Receiving">
          Deliveries are signed as Standard Webhooks lays down, so its stock libraries verify them. Verify the raw body,
          store the event, reply <Code>2xx</Code>, and ignore a <Code>webhook-id</Code> that you have already seen.
        </Fact>
      </Facts>
    </Card>
  );
}
