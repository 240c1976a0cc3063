/** What differs between a browser and Node. "#platform" is browser.ts or node.ts, as the bundle is for one or the other. */

export interface Thread {
  post(message: unknown, transfer: ArrayBuffer[]): void;
  /** A thread that is not busy does not keep Node running. */
  setBusy(isBusy: boolean): void;
  terminate(): void;
}

export interface ThreadListener {
  onMessage(message: unknown): void;
  onError(reason: string): void;
}
