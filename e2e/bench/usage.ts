import { readdirSync, readFileSync } from "node:fs";

// These read /proc, so the benchmark runs on Linux.

const TICKS_PER_SECOND = 100;

/** Null if the process has ended. Its time includes that of its children that have. */
function statOf(pid: number): { parent: number; seconds: number } | null {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").map(Number);
    return { parent: fields[1], seconds: fields.slice(11, 15).reduce((sum, ticks) => sum + ticks) / TICKS_PER_SECOND };
  } catch {
    return null;
  }
}

export function parentOf(pid: number): number {
  return statOf(pid)?.parent ?? Number.NaN;
}

/** Of a process and its children. */
export function cpuSeconds(pid: number): number {
  const others = readdirSync("/proc").map(Number).filter(Number.isInteger).map(statOf);
  const children = others.filter((other) => other?.parent === pid);
  return children.reduce((sum, child) => sum + (child?.seconds ?? 0), statOf(pid)?.seconds ?? Number.NaN);
}

/** `VmRSS` is the resident size now, and `VmHWM` the highest it has been. */
export function megabytes(pid: number, field: "VmRSS" | "VmHWM"): number {
  const kibibytes = readFileSync(`/proc/${pid}/status`, "utf8").match(new RegExp(`${field}:\\s+(\\d+)`))?.[1];
  return (Number(kibibytes) * 1024) / 1e6;
}
