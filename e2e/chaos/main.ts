import { Command, InvalidArgumentError } from "commander";
import type { Options } from "./plan";
import { runChaos } from "./run";

const SHOWN_VIOLATIONS = 30;

function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

const options = new Command("npm run chaos --")
  .description(
    "Publishes, cancels and erases through faults on loopback, then checks that nothing was lost or wrongly sent",
  )
  .option("--seed <number>", "decides the faults and the receivers' replies", wholeNumber, 1)
  .option("--events <number>", "how many to publish", wholeNumber, 200_000)
  .option("--faults <number>", "how many to cause", wholeNumber, 55)
  .option("--plant-loss", "delete one waiting delivery, which must fail the run")
  .parse()
  .opts<Options>();

const seconds = (): number => Math.round(performance.now() / 1000);
const { violations, ...figures } = await runChaos(options, (progress) => console.log(`${seconds()} s: ${progress}`));
console.table({ ...options, ...figures, violations: violations.length, seconds: seconds() });
for (const { kind, detail } of violations.slice(0, SHOWN_VIOLATIONS)) console.log(`${kind}: ${detail}`);
process.exitCode = violations.length > 0 ? 1 : 0;
