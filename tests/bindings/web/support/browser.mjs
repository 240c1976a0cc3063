import { findProgram, requireTool } from "./project.mjs";

/** They leave the browser no way to any other machine. */
export const CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];

export function launchChromium() {
  const { chromium } = requireTool("playwright-core");
  return chromium.launch({ executablePath: findProgram("chromium"), args: CHROMIUM_FLAGS });
}
