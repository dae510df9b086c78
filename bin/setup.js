// Gets a checkout ready: `node bin/setup.js STEP...` does each named step that is out of date.
// It runs before anything is installed, so it is plain JavaScript that loads only Node's own modules at first.
import { fileURLToPath } from "node:url";
import { browser } from "./setup/browser.js";
import { dashboard, prisma, server } from "./setup/build.js";
import { install } from "./setup/install.js";
import { takeTurn } from "./setup/turn.js";

const STEPS = { install, prisma, server, dashboard, browser };

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
try {
  for (const name of process.argv.slice(2)) await perform(STEPS[name]);
} catch (error) {
  console.error(`Setting up failed: ${error.message}`);
  process.exit(1);
}

async function perform(step) {
  if (await step.isDone()) return;
  await takeTurn(async () => {
    if (await step.isDone()) return;
    const started = Date.now();
    console.error(`${step.title} ...`);
    await step.run();
    console.error(`${step.title}: done in ${Math.ceil((Date.now() - started) / 1000)} s`);
  });
}
