// The one table of commands, from which the options and the help derive.
import type { Command } from "../command.js";
import { check } from "./check.js";
import { convert } from "./convert.js";
import { diff } from "./diff.js";
import { ls } from "./ls.js";
import { records } from "./records.js";
import { scalars } from "./scalars.js";
import { show } from "./show.js";
import { update } from "./update.js";
import { view } from "./view.js";

export const COMMANDS: Record<string, Command> = {
  ls,
  show,
  convert,
  update,
  diff,
  check,
  records,
  scalars,
  view,
};

export { look as DEFAULT_COMMAND } from "./look.js";
