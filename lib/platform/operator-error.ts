/** A problem that whoever runs the command can put right. Its message says how, so it is printed without a stack. */
export class OperatorError extends Error {}
