/** How values of JavaScript and of C stand for each other. */
import { checked, NUMBER, oneOf } from "../checks.js";
import { PackError } from "../error.js";
import { BPK, ENUMS } from "./layouts.js";

const TIME_ALL = 2n ** 63n - 1n;

/** Rounds, and makes `Infinity` the time that stands for the whole chart. */
export function toInt64(value: number): bigint {
  if (Math.abs(checked("the time", value, NUMBER)) >= 2 ** 63) {
    return value > 0 ? TIME_ALL : -TIME_ALL;
  }
  return BigInt(Math.round(value));
}

export function fromTime(timeUs: bigint): number {
  return timeUs === TIME_ALL ? Infinity : Number(timeUs);
}

export function fileOrNull(file: number): number | null {
  return file === BPK.NO_FILE ? null : file;
}

export function enumName<Name>(names: readonly Name[], value: number): Name {
  const name = names[value];
  if (name === undefined) {
    throw new PackError("version", "the pack needs a newer version of bmspack");
  }
  return name;
}

export function enumValue(kind: keyof typeof ENUMS, name: string): number {
  const names: readonly string[] = ENUMS[kind];
  return names.indexOf(checked(`the ${kind}`, name, oneOf(names)));
}

/** In C a gain of 0 stands for the default, and it takes decibels to make that silent. */
export function gainFields(gain: number | undefined): { gain: number | undefined; gainDb: number } {
  return { gain, gainDb: gain === 0 ? -Infinity : 0 };
}

export function flagIf(isSet: boolean | undefined, flag: number): number {
  return isSet ? flag : 0;
}
