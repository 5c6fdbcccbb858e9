import { everything } from "./everything.js";

export default {
  // `workerd test` calls this as it does any handler.
  async test() {
    console.log(await everything());
  },
};
