import { defineCommand } from "../command.js";
import { flag, integerOption, text } from "../options.js";

export const view = defineCommand({
  usage: "view [FILE]",
  summary: "open the inspector in a browser",
  operands: [0, 1],
  options: { port: text, "no-open": flag },
  help: `\
  --port N           the port to listen on
  --no-open          only print the address`,
  async run([path], options) {
    const port = integerOption(options, "port", 0, 65535);
    await (await import("../view.js")).view(path, { port, open: !options["no-open"] });
    return 0;
  },
});
