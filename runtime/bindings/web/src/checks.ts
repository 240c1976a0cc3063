/** Holds what a caller passes against the declarations, which JavaScript does not enforce. */
import { PackError } from "./error.js";

export interface Rule {
  /** Completes "must be ...". */
  readonly wanted: string;
  holds(value: unknown): boolean;
}

/** One for each option, so that the compiler finds an option that has none. */
export type Rules<Options> = Record<keyof Options, Rule>;

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

export const BOOLEAN: Rule = { wanted: "true or false", holds: (value) => typeof value === "boolean" };
export const NUMBER: Rule = { wanted: "a number", holds: (value) => typeof value === "number" && !isNaN(value) };
export const WHOLE_NUMBER: Rule = { wanted: "a whole number", holds: Number.isInteger };
export const TEXT: Rule = { wanted: "a string", holds: (value) => typeof value === "string" };
export const FUNCTION: Rule = { wanted: "a function", holds: (value) => typeof value === "function" };
export const OBJECT: Rule = { wanted: "an object", holds: (value) => isObject(value) && !Array.isArray(value) };

export function between(least: number, most: number): Rule {
  return {
    wanted: most === Infinity ? `at least ${least}` : `from ${least} to ${most}`,
    holds: (value) => typeof value === "number" && value >= least && value <= most,
  };
}

export function wholeBetween(least: number, most: number): Rule {
  const range = between(least, most);
  return { wanted: `a whole number ${range.wanted}`, holds: (value) => Number.isInteger(value) && range.holds(value) };
}

export function oneOf(names: readonly unknown[]): Rule {
  return { wanted: `one of ${names.map(describe).join(", ")}`, holds: (value) => names.includes(value) };
}

export function listOf(rule: Rule): Rule {
  return {
    wanted: `a list, each item ${rule.wanted}`,
    holds: (value) =>
      isObject(value) && "length" in value && Array.from(value as ArrayLike<unknown>).every((item) => rule.holds(item)),
  };
}

/** For a class of the platform, which may come from another frame, where `instanceof` fails. */
export function having(member: string, wanted: string): Rule {
  return { wanted, holds: (value) => isObject(value) && member in value };
}

function describe(value: unknown): string {
  if (typeof value === "string") {
    return JSON.stringify(value);
  }
  if (typeof value === "bigint") {
    return `${String(value)}n`;
  }
  if (typeof value === "function") {
    return "a function";
  }
  if (!isObject(value)) {
    return String(value);
  }
  if (value instanceof Promise) {
    return "a promise that was not awaited";
  }
  const type = Object.prototype.toString.call(value).slice("[object ".length, -1);
  return `${/^[AEIO]/.test(type) ? "an" : "a"} ${type === "Object" ? "object" : type}`;
}

export function checked<Value>(name: string, value: Value, rule: Rule): Value {
  if (!rule.holds(value)) {
    throw new PackError("argument", `${name} is ${describe(value)}, and must be ${rule.wanted}`);
  }
  return value;
}

/** Returns a plain copy, which can go to another thread. An option that is `undefined` is left out. */
export function checkedOptions<Options extends object>(call: string, options: Options, rules: Rules<Options>): Options {
  checked(`the options argument of ${call}`, options, OBJECT);
  const names = Object.keys(rules) as (keyof Options & string)[];
  const unknown = Object.keys(options).find((name) => !Object.hasOwn(rules, name));
  if (unknown !== undefined) {
    throw new PackError("argument", `${call} has no option ${describe(unknown)}: it has ${names.join(", ")}`);
  }
  const given = names.filter((name) => options[name] !== undefined);
  return Object.fromEntries(given.map((name) => [name, checked(name, options[name], rules[name])])) as Options;
}
