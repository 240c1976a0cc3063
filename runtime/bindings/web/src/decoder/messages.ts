/** A call on a worker's service and its result, as they pass between threads. Replies come in the order of the calls. */
import type { ByteRange } from "../bytes/ranges.js";
import { type Failure, toFailure } from "../error.js";
import { MissingBytes } from "../wasm/runtime.js";
import type { DecoderService } from "./service.js";

export type Method = keyof DecoderService;

export interface Question<Service = DecoderService> {
  readonly method: keyof Service;
  readonly parameters: unknown[];
}

export type Reply = { readonly value: unknown } | { readonly missing: ByteRange } | { readonly failure: Failure };

/** The buffers within a message, to be moved and not copied. */
export function buffersIn(value: unknown): ArrayBuffer[] {
  if (value instanceof Uint8Array) {
    return [value.buffer as ArrayBuffer];
  }
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(buffersIn) : [];
}

export function answer<Service>(
  service: Service,
  { method, parameters }: Question<Service>,
): { reply: Reply; transfer: ArrayBuffer[] } {
  try {
    const value = (service[method] as (...parameters: unknown[]) => unknown).apply(service, parameters);
    return { reply: { value }, transfer: buffersIn(value) };
  } catch (error) {
    return {
      reply: error instanceof MissingBytes ? { missing: error.range } : { failure: toFailure(error) },
      transfer: [],
    };
  }
}
