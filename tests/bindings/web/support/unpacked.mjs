import assert from "node:assert/strict";
import { contentsOf } from "./contents.mjs";
import { runCommand } from "./project.mjs";

export function packOf(folder, ...options) {
  runCommand("pack", folder, "-o", `${folder}.ck`, ...options);
  return `${folder}.ck`;
}

/** Only a sound that this build has no decoder for may differ, and a finding must say so. */
export async function assertSameAsPack(sources, pack, options) {
  const packed = await contentsOf(pack, options);
  for (const source of sources) {
    const silent = new Set();
    const onFinding = ({ file, message }) => message.includes("has no decoder") && silent.add(file);
    const found = await contentsOf(source, { ...options, onFinding });
    const decodable = ({ files, ...rest }) => ({ ...rest, files: files.filter(({ name }) => !silent.has(name)) });
    assert.deepEqual(decodable(found), decodable(packed), String(source));
  }
  return packed;
}
