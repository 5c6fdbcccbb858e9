// A FILE with no command before it gets show or ls, whichever suits it.
import { defineCommand } from "../command.js";
import { Input } from "../input.js";
import { list } from "./ls.js";
import { SHOWING, showTensors } from "./show.js";

export const look = defineCommand({
  usage: "FILE [NAME]",
  summary: "show a lone or named tensor, or list several",
  operands: [1, 2],
  options: SHOWING,
  run: ([path = "", name], options) =>
    Input.use(path, options, async (input) => {
      const isAboutValues = name !== undefined || options.slice !== undefined || options.full;
      const isShown =
        isAboutValues || (input.file.metaGraphs.length === 0 && (await input.loneEntry()));
      await (isShown ? showTensors(input, name, options) : list(input, undefined, options));
      return input.exitStatus;
    }),
});
