import { z } from "zod";
import { Refusal } from "@/lib/schemas/errors";

const MAX_FAULTS = 5;
const MAX_NAME_LENGTH = 200;
const KINDS: Record<string, string> = {
  object: "a JSON object",
  record: "a JSON object",
  array: "a list",
  boolean: "true or false",
  int: "a whole number",
};

/** Words zod's own issues as "<field> must be …". It never quotes a value, which may be a secret. */
const wording: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined ? "is required" : `must be ${KINDS[issue.expected] ?? `a ${issue.expected}`}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}`;
    case "unrecognized_keys": {
      const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
      return `is not accepted here; ${known.length > 0 ? `the known names are ${known.join(", ")}` : "leave it out"}`;
    }
    default:
      return undefined;
  }
};

function describe(issue: z.core.$ZodIssue): string {
  const paths = issue.code === "unrecognized_keys" ? issue.keys.map((key) => [...issue.path, key]) : [issue.path];
  const field = paths.map(z.core.toDotPath).join(", ").slice(0, MAX_NAME_LENGTH) || "The request";
  // Messages of ours continue the sentence. Those that zod wrote start their own.
  return /^[a-z]/.test(issue.message) ? `${field} ${issue.message}` : `${field}: ${issue.message}`;
}

export function validate<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input, { error: wording });
  if (result.success) return result.data;
  const faults = new Set(result.error.issues.slice(0, MAX_FAULTS).map(describe));
  throw new Refusal("invalid_request", `${[...faults].join(". ")}.`);
}
