import { PackError, reasonOf } from "./error.js";
import { platform } from "./platform/platform.js";

let compiled: Promise<WebAssembly.Module> | undefined;

/** bmspack.wasm, which is compiled once for all packs and threads. */
export function runtimeModule(): Promise<WebAssembly.Module> {
  compiled ??= platform.compileModule().catch((error: unknown) => {
    compiled = undefined;
    const code = error instanceof WebAssembly.CompileError ? "unsupported" : "io";
    throw new PackError(code, `cannot load the runtime: ${reasonOf(error)}`, "bmspack.wasm");
  });
  return compiled;
}
