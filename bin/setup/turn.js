import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const LOCK = ".setup.lock";

/** A server and its workers are often started together, and two builds in one folder would spoil each other. */
export async function takeTurn(work) {
  if (!tryLock()) {
    console.error(`Waiting for the set-up that another process has begun (${LOCK}) ...`);
    while (!tryLock()) await sleep(250);
  }
  try {
    await work();
  } finally {
    rmSync(LOCK, { force: true });
  }
}

function tryLock() {
  try {
    writeFileSync(LOCK, String(process.pid), { flag: "wx" });
    return true;
  } catch (error) {
    if (error.code !== "EEXIST") throw error;
    if (holderIsGone()) rmSync(LOCK, { force: true });
    return false;
  }
}

function holderIsGone() {
  try {
    const holder = Number(readFileSync(LOCK, "utf8"));
    process.kill(holder, 0);
    return holder === process.pid;
  } catch (error) {
    return error.code === "ESRCH";
  }
}
