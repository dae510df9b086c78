import { readFileSync } from "node:fs";

// These read /proc, so the benchmark runs on Linux.

const TICKS_PER_SECOND = 100;

export function cpuSeconds(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ") ?? [];
  return (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND;
}

/** `VmRSS` is the resident size now, and `VmHWM` the highest it has been. */
export function megabytes(pid: number, field: "VmRSS" | "VmHWM"): number {
  const kibibytes = readFileSync(`/proc/${pid}/status`, "utf8").match(new RegExp(`${field}:\\s+(\\d+)`))?.[1];
  return (Number(kibibytes) * 1024) / 1e6;
}
