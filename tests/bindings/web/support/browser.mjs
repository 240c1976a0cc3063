import { findProgram, requireTool } from "./project.mjs";

/** Headless, and with no way to any other machine. */
export function launchChromium() {
  return requireTool("playwright-core").chromium.launch({
    executablePath: findProgram("chromium"),
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}
