// Loaded with --require. Stops each connection that would leave this machine before its name is even looked up,
// and notes the host in the file that OFFLINE_LOG names.
const { appendFileSync } = require("node:fs");
const { Socket } = require("node:net");

const { connect } = Socket.prototype;

Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const host = typeof first === "object" ? !first.path && first.host : typeof second === "string" && second;
  if (!host || ["localhost", "127.0.0.1", "::1"].includes(host)) return connect.apply(this, args);
  appendFileSync(process.env.OFFLINE_LOG, `${host}\n`);
  process.nextTick(() => this.destroy(new Error(`${host} is outside this machine`)));
  return this;
};
