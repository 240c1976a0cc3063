/** In the order of bpk_result, from 1 on. */
export const ERROR_CODES = [
  "argument",
  "memory",
  "io",
  "not-a-pack",
  "corrupt",
  "version",
  "unsupported",
  "not-found",
  "limit",
  "cancelled",
  "source",
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

/** A `PackError` on its way between threads, which keep no class. */
export interface Failure {
  readonly code: ErrorCode;
  readonly reason: string;
  readonly file: string;
}

/** What every call throws or rejects with. Its message is `file: reason`, or the reason alone. */
export class PackError extends Error {
  override readonly name = "PackError";

  constructor(
    readonly code: ErrorCode,
    /** The runtime's message. */
    readonly reason: string,
    /** The file, chunk or URL at fault, or "". */
    readonly file = "",
  ) {
    super(file ? `${file}: ${reason}` : reason);
  }
}

export function closedError(what: string): PackError {
  return new PackError("cancelled", `the ${what} is closed`);
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toFailure(error: unknown): Failure {
  if (error instanceof PackError) {
    return { code: error.code, reason: error.reason, file: error.file };
  }
  // JavaScript has no error of its own for a buffer that it cannot allocate.
  return { code: error instanceof RangeError ? "memory" : "argument", reason: reasonOf(error), file: "" };
}

export function fromFailure(failure: Failure): PackError {
  return new PackError(failure.code, failure.reason, failure.file);
}
