import { text } from "../text";
import type { Problem } from "./messages";

/** The server answered, and said no. */
export class Refusal extends Error {
  constructor(readonly problem: Problem) {
    super(`${problem.message} ${problem.next}`);
  }
}

/** No answer came, so a write may or may not have been applied: try again with the same key. */
export class Unreachable extends Error {
  constructor() {
    super(text.connection.unreachable);
  }
}

const GATEWAY_STATUSES = [502, 503, 504];

export function failureOf(status: number, body: string): Error {
  if (GATEWAY_STATUSES.includes(status)) return new Unreachable();
  try {
    return new Refusal((JSON.parse(body) as { error: Problem }).error);
  } catch {
    return new Error(text.connection.unexpected(status));
  }
}

export const refusedWith = (error: unknown, ...codes: Problem["code"][]): boolean =>
  error instanceof Refusal && codes.includes(error.problem.code);

/** A fault of the page's own code also goes to the console, where it has its stack and fails a browser test. */
export function messageOf(error: unknown): string {
  if ([ReferenceError, TypeError, RangeError].some((kind) => error instanceof kind)) console.error(error);
  return error instanceof Error ? error.message : String(error);
}
