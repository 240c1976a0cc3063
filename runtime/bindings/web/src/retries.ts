/** Trying again what a network may fail at for a moment. */

/** The pauses between attempts that get nowhere. After the last, the failure is reported. */
export const RETRY_DELAYS_MS = [250, 1000, 2000];

/** Ends early if the signal aborts. */
export function pause(delayMs: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, delayMs);
    signal?.addEventListener("abort", end);
  });
}

export async function withRetries<Result>(attempt: () => Promise<Result>): Promise<Result> {
  for (const delayMs of RETRY_DELAYS_MS) {
    try {
      return await attempt();
    } catch {
      await pause(delayMs);
    }
  }
  return attempt();
}
