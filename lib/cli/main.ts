import { Command, InvalidArgumentError, Option } from "commander";
import { OperatorError } from "@/lib/platform/operator-error";
import { readConfiguration } from "@/lib/platform/settings";
import { VERSION } from "@/lib/platform/version";
import { environmentSchema, roleSchema, scopeSchema } from "@/lib/schemas/actor";
import { isRefusal } from "@/lib/schemas/errors";
import { loadEnvFile } from "./env-file";

// Each command's code is loaded when it runs, so that a worker carries neither the API nor the sign-in library.
const program = new Command("hookwell")
  .description("A self-hosted webhook sender. Settings come from the environment and from .env.")
  .version(VERSION)
  .showHelpAfterError("Run `hookwell --help` to see the commands.");

const configuration = () => readConfiguration(process.env);

const wholeNumber = (min: number, max: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
};

program
  .command("serve")
  .description("serve the dashboard and the API, and send webhooks (the default)")
  .action(async () => (await import("./commands/serve")).serveCommand(configuration()));

program
  .command("worker")
  .description("only send webhooks; needs DATABASE_URL")
  .action(async () => (await import("./commands/worker")).work(configuration()));

program
  .command("demo")
  .description("run a throw-away instance with sample receivers and live traffic")
  .action(async () => (await import("./demo/demo")).runDemo());

program
  .command("listen")
  .description("run a local receiver that verifies and prints what it gets")
  .option("--port <port>", "where to listen on 127.0.0.1", wholeNumber(0, 65_535), 4000)
  .option("--secret <whsec_…>", "the endpoint's secret, to verify signatures with")
  .option("--status <code>", "the status to answer with", wholeNumber(200, 599))
  .action(async (options) => (await import("./commands/listen")).listen(options));

const user = program.command("user").description("manage the dashboard's accounts");
user
  .command("add")
  .description("add an account")
  .requiredOption("--email <address>")
  .addOption(new Option("--role <role>").choices(roleSchema.options).makeOptionMandatory())
  .requiredOption("--password-stdin", "read the password from standard input")
  .action(async (options) => (await import("./commands/user")).add(configuration(), options));
user
  .command("reset")
  .description("set a new password, and sign the account out everywhere")
  .requiredOption("--email <address>")
  .requiredOption("--password-stdin", "read the password from standard input")
  .action(async (options) => (await import("./commands/user")).reset(configuration(), options));

program
  .command("key")
  .description("manage API keys")
  .command("create")
  .description("create a key, and print it")
  .option("--name <name>", "what the dashboard calls it", "Command line")
  .addOption(new Option("--environment <name>").choices(environmentSchema.options).default("live"))
  .option("--tenant <tenant>", "limit it to one tenant")
  .option("--scopes <scopes...>", `any of ${scopeSchema.options.join(", ")} (default: the first three)`)
  .action(async (options) => (await import("./commands/key")).create(configuration(), options));

program
  .command("migrate")
  .description("bring the database up to date, as every start does")
  .action(async () => (await import("./commands/migrate")).migrateCommand(configuration()));

program
  .command("backup <folder>")
  .description("copy the whole database to a new folder, also while the server runs")
  .action(async (folder) => (await import("./commands/backup")).backup(configuration(), folder));

program
  .command("restore <folder>")
  .description("load a backup into an empty database or a new data folder")
  .action(async (folder) => (await import("./commands/restore")).restore(configuration(), folder));

try {
  loadEnvFile(".env", process.env);
  await program.parseAsync(process.argv.length > 2 ? process.argv : [...process.argv, "serve"]);
} catch (error) {
  console.error(error instanceof OperatorError || isRefusal(error) ? error.message : error);
  process.exit(1);
}
