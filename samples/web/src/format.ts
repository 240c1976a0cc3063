import { PackError } from "bmspack";

export function minutesAndSeconds(timeUs: number): string {
  const seconds = Math.max(Math.floor(timeUs / 1e6), 0);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function tempo(bpm: number): string {
  return String(Number(bpm.toFixed(1)));
}

export function fileSize(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** Without the pack's URL, which tells a visitor nothing. */
export function reasonOf(error: unknown): string {
  if (error instanceof PackError && error.file.includes("://")) {
    return error.reason;
  }
  return error instanceof Error ? error.message : String(error);
}
