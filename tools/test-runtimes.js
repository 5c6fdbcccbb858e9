// `npm run test:runtimes`: the packed package in the oldest and newest Node, Deno, Bun and Firefox.
import { prepare } from "./prepare.js";
import { RUNTIMES } from "./runtimes.js";
import { runSuites } from "./suites.js";

prepare();
const programs = Object.entries(RUNTIMES).map(([name, install]) => [name, install()]);
runSuites(["tests/runtimes"], {
  RUNTIMES: JSON.stringify(Object.fromEntries(programs)),
  DENO_NO_UPDATE_CHECK: "1",
  DO_NOT_TRACK: "1",
});
