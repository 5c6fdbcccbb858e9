import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { serveFolder } from "../support/static-server.js";

/** Opens a page of a folder in headless Firefox, and gives the text that the page then posts. */
export async function reportFromFirefox(t, program, folder, page) {
  const { server, url } = await serveFolder(folder);
  const { port } = server.address();
  // With this server as its proxy, which tunnels nothing, Firefox cannot call home.
  const preferences = {
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.http_port": port,
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.ssl_port": port,
    "network.proxy.failover_direct": false,
    "network.proxy.allow_bypass": false,
    "network.connectivity-service.enabled": false,
    "network.captive-portal-service.enabled": false,
    "network.dns.disabled": true,
  };
  const lines = Object.entries(preferences).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
  );
  const profile = join(folder, "profile");
  mkdirSync(profile);
  writeFileSync(join(profile, "user.js"), lines.join(""));
  const firefox = spawn(program, ["--headless", "--profile", profile, `${url}/${page}`], {
    stdio: "ignore",
    detached: true,
    env: { ...process.env, HOME: folder },
  });
  // The program may be a launcher, so its whole process group is ended.
  t.after(() => process.kill(-firefox.pid, "SIGKILL") && once(firefox, "exit"));
  const [report] = await once(server, "report");
  return report;
}
