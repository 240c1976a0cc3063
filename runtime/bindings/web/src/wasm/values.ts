/** How values of JavaScript and of C stand for each other. */
import { PackError } from "../error.js";
import { BPK } from "./layouts.js";

const TIME_ALL = 2n ** 63n - 1n;

/** Rounds, and makes `Infinity` the time that stands for the whole chart. */
export function toInt64(value: number): bigint {
  if (Math.abs(value) >= 2 ** 63) {
    return value > 0 ? TIME_ALL : -TIME_ALL;
  }
  if (!Number.isFinite(value)) {
    throw new PackError("argument", `${value} is not a number`);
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

export function enumValue(names: readonly string[], name: string): number {
  if (!names.includes(name)) {
    throw new PackError("argument", `"${name}" is not one of ${names.join(", ")}`);
  }
  return names.indexOf(name);
}

export function flagIf(isSet: boolean | undefined, flag: number): number {
  return isSet ? flag : 0;
}
