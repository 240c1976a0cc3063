/** Debian's Firefox, which Playwright cannot drive: a page does the work, and posts its result. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { findProgram } from "./project.mjs";
import { EMPTY_PAGE, Host } from "./server.mjs";

/** Whatever is not for this machine goes to a proxy on it, which refuses. No name is looked up. */
function preferencesFor(proxyPort) {
  return {
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.http_port": proxyPort,
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.ssl_port": proxyPort,
    "network.proxy.allow_bypass": false,
    "network.proxy.failover_direct": false,
    "network.dns.disabled": true,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
    // These only make it start sooner.
    "browser.aboutwelcome.enabled": false,
    "browser.newtab.preload": false,
    "browser.newtabpage.enabled": false,
    "browser.preonboarding.enabled": false,
    "browser.startup.homepage_override.mstone": "ignore",
    "datareporting.policy.dataSubmissionEnabled": false,
    "dom.ipc.processPrelaunch.enabled": false,
  };
}

/** Runs a function in a page that can import the package, and returns what it gives. */
export async function runInFirefox(t, work, argument) {
  const host = await Host.startFor(t);
  const profile = resolve(mkdtempSync("firefox-"));
  const preferences = Object.entries(preferencesFor(Number(new URL(host.url()).port)));
  const lines = preferences.map((pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});\n`);
  writeFileSync(`${profile}/user.js`, lines.join(""));
  writeFileSync(
    "firefox.html",
    `${EMPTY_PAGE}<script type="module">
      const outcome = await (${work})(${JSON.stringify(argument)}).then((value) => ({ value }), (error) => ({ failure: String(error) }));
      await fetch("/done", { method: "POST", body: JSON.stringify(outcome) });
    </script>`,
  );
  const flags = ["--headless", "--no-remote", "--profile", profile, host.url("firefox.html")];
  const env = { ...process.env, HOME: profile, MOZ_CRASHREPORTER_DISABLE: "1" };
  const firefox = spawn(findProgram("firefox-esr"), flags, { env, stdio: "ignore" });
  const exited = once(firefox, "exit");
  t.after(() => firefox.kill() && exited);
  const { value, failure } = await Promise.race([
    new Promise((done) => (host.calls = { done })),
    exited.then(() => ({ failure: "Firefox has ended early" })),
  ]);
  if (failure) {
    throw new Error(failure);
  }
  return value;
}
