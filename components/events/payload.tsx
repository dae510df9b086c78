"use client";

import { memo, type ReactNode } from "react";
import { CodeBlock } from "@/components/ui/code";
import { indentJson, tokenizeJson } from "@/lib/domain/json/text";

/** Past these lengths the page would stall, so the text is shown more plainly, and still in full. */
const MAX_COLOURED = 20_000;
const MAX_INDENTED = 200_000;

const COLOURS = { key: "text-ink", string: "text-ok", literal: "text-accent" };

function highlighted(json: string): ReactNode {
  if (json.length > MAX_INDENTED) return json;
  const indented = indentJson(json);
  if (json.length > MAX_COLOURED) return indented;
  return (
    <span className="text-muted">
      {tokenizeJson(indented).map(({ offset, text, kind }) =>
        kind === "other" ? (
          text
        ) : (
          <span key={offset} className={COLOURS[kind]}>
            {text}
          </span>
        ),
      )}
    </span>
  );
}

/** JSON, indented for reading. Its copy button gives the text exactly as it was published. */
export const PayloadView = memo(function PayloadView({
  text,
  label = "payload",
}: {
  text: string | null;
  label?: string;
}) {
  if (text === null) {
    return <p className="text-muted">The payload was erased or has expired, so this event cannot be sent again.</p>;
  }
  return (
    <CodeBlock label={label} text={text}>
      {highlighted(text)}
    </CodeBlock>
  );
});
