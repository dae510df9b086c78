import { MASK } from "@/lib/domain/secrets/masking";
import { utcMinute } from "@/lib/domain/wording";
import type { Change, Diagnosis, Finding } from "@/lib/schemas/diagnosis";

/** A request like those that the endpoint gets, with its secrets masked. */
interface SampleRequest {
  url: string;
  eventType: string;
  /** Shell lines that send it. */
  script: string;
}

/** A diagnosis as plain text for a support ticket. */
export function writeReport(id: string, diagnosis: Diagnosis, request: SampleRequest, now: Date): string {
  const { health, lastSuccessAt, findings, changes } = diagnosis;
  const paragraphs = [
    [
      `Webhook report, ${utcMinute(now)}`,
      `Endpoint: ${request.url} (${id})`,
      `State: ${health}`,
      `Last successful delivery: ${lastSuccessAt ? utcMinute(lastSuccessAt) : "none"}`,
    ],
    ...(findings.length > 0 ? findings.map(describeFinding) : [["No problem was found."]]),
    changes.length > 0 ? ["What changed after the last success:", ...changes.map(describeChange)] : [],
    [`To send the same kind of request (${request.eventType}), fill in each ${MASK} and run this in a shell.`],
    [request.script],
  ];
  return `${paragraphs.flatMap((lines) => lines.join("\n") || []).join("\n\n")}\n`;
}

function describeFinding({ title, ongoing, evidence, fix, firstSeenAt, lastSeenAt }: Finding, index: number): string[] {
  const since = firstSeenAt ? `, since ${utcMinute(firstSeenAt)}` : "";
  const state = ongoing || !lastSeenAt ? `ongoing${since}` : `last seen ${utcMinute(lastSeenAt)}`;
  return [`${index + 1}. ${title} (${state})`, ...evidence.map((line) => `   - ${line}`), `   What to do: ${fix}`];
}

function describeChange({ summary, before, after, at }: Change): string {
  return `   - ${utcMinute(at)}: ${summary}${before && after && before !== after ? `, from ${before} to ${after}` : ""}`;
}
