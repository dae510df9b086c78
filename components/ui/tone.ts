export type Tone = "neutral" | "accent" | "ok" | "warn" | "bad";

export const TONE_TEXT: Record<Tone, string> = {
  neutral: "text-muted",
  accent: "text-accent",
  ok: "text-ok",
  warn: "text-warn",
  bad: "text-bad",
};

export const TONE_BACKGROUND: Record<Tone, string> = {
  neutral: "bg-subtle",
  accent: "bg-accent-soft",
  ok: "bg-ok-soft",
  warn: "bg-warn-soft",
  bad: "bg-bad-soft",
};
