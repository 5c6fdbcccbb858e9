// The installed package in the runtimes that tools/test-runtimes.js provides.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { EXPECTED } from "../package/app/exercise.js";
import { installPacked, run } from "../support/packed.js";
import { serveFolder } from "../support/static-server.js";

const programs = JSON.parse(process.env.RUNTIMES);
const { app } = installPacked();

for (const [name, ...args] of [["oldestNode"], ["newestNode"], ["deno", "run"], ["bun", "run"]]) {
  test(name, (t) => {
    t.diagnostic(run(app, programs[name], "--version").split("\n")[0]);
    assert.equal(run(app, programs[name], ...args, "script.js").trim(), EXPECTED);
  });
}

test("firefox", { timeout: 120_000 }, async (t) => {
  t.diagnostic(run(app, programs.firefox, "--version").trim());
  await build({
    entryPoints: [join(app, "page.js")],
    outfile: join(app, "bundle.js"),
    bundle: true,
  });
  writeFileSync(join(app, "bundle.html"), '<script type="module" src="bundle.js"></script>');
  const { server, url } = await serveFolder(app);
  // With this server as its proxy, which tunnels nothing, Firefox cannot call home.
  const { port } = server.address();
  const proxy = {
    type: 1,
    http: "127.0.0.1",
    http_port: port,
    ssl: "127.0.0.1",
    ssl_port: port,
    failover_direct: false,
    allow_bypass: false,
  };
  const profile = join(app, "profile");
  mkdirSync(profile);
  const preferences = Object.entries(proxy).map(([key, value]) => [`network.proxy.${key}`, value]);
  preferences.push(
    ["network.connectivity-service.enabled", false],
    ["network.captive-portal-service.enabled", false],
    ["network.dns.disabled", true],
  );
  writeFileSync(
    join(profile, "user.js"),
    preferences.map((pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});\n`).join(""),
  );
  const firefox = spawn(
    programs.firefox,
    ["--headless", "--profile", profile, `${url}/bundle.html`],
    { stdio: "ignore", detached: true, env: { ...process.env, HOME: app } },
  );
  // The program may be a launcher, so its whole process group is ended.
  t.after(() => process.kill(-firefox.pid, "SIGKILL") && once(firefox, "exit"));
  assert.deepEqual(await once(server, "report"), [EXPECTED]);
});
