/** Sounds and images whose every sample and pixel a test knows. */
import { createHash } from "node:crypto";

export const BLACK = [0, 0, 0, 255];
export const RED = [255, 0, 0, 255];
export const GREEN = [0, 255, 0, 255];
export const BLUE = [0, 0, 255, 255];

const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);

/** Bytes that do not compress. */
const noise = (seed, size) => createHash("shake128", { outputLength: size }).update(String(seed)).digest();

/** A mono WAV file at 44100 Hz. */
function soundOf(data) {
  const format = words(16, 1 | (1 << 16), 44100, 2 * 44100, 2 | (16 << 16));
  const parts = ["RIFF", words(36 + data.length), "WAVEfmt ", format, "data", words(data.length), data];
  return Buffer.concat(parts.map((part) => Buffer.from(part)));
}

/** It stays at one level, where 1 is full scale. */
export function steadySound(level, seconds) {
  return soundOf(Buffer.from(new Int16Array(44100 * seconds).fill(32768 * level).buffer));
}

export function noisySound(seed, seconds) {
  return soundOf(noise(seed, 2 * 44100 * seconds));
}

/** A square BMP file, whose size is a multiple of 4. */
export function noisyImage(seed, size) {
  const rows = noise(seed, 3 * size * size);
  const header = words(54 + rows.length, 0, 54, 40, size, size, 1 | (24 << 16), 0, rows.length, 0, 0, 0, 0);
  return Buffer.concat([Buffer.from("BM"), header, rows]);
}

/** A square BMP file, run-length coded, whose left half is one colour and whose right half another. */
export function halvesImage(left, right, size = 256) {
  const palette = [left, right].flatMap(([red, green, blue]) => [blue, green, red, 0]);
  const runs = (index) => Array(size / 256).fill([128, index]);
  const rows = Buffer.concat(Array(size).fill(Buffer.from([...runs(0), ...runs(1), 0, 0].flat())));
  const header = words(62 + rows.length, 0, 62, 40, size, size, 1 | (8 << 16), 1, rows.length, 0, 0, 2, 0);
  return Buffer.concat([Buffer.from("BM"), header, Buffer.from(palette), rows]);
}

export function colorAt({ data, width }, x, y) {
  return [...data.subarray(4 * (y * width + x)).subarray(0, 4)];
}
