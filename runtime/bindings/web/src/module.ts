import { PackError, reasonOf } from "./error.js";
import { type ModuleName, platform } from "./platform/platform.js";

const compiled = new Map<ModuleName, Promise<WebAssembly.Module>>();

/** Each is compiled once for all packs and threads. */
function moduleNamed(name: ModuleName): Promise<WebAssembly.Module> {
  const module =
    compiled.get(name) ??
    platform.compileModule(name).catch((error: unknown) => {
      compiled.delete(name);
      const code = error instanceof WebAssembly.CompileError ? "unsupported" : "io";
      throw new PackError(code, `cannot load the runtime: ${reasonOf(error)}`, name);
    });
  compiled.set(name, module);
  return module;
}

export const runtimeModule = (): Promise<WebAssembly.Module> => moduleNamed("bmspack.wasm");
export const songModule = (): Promise<WebAssembly.Module> => moduleNamed("song.wasm");
