import { samplesIn } from "../../files/support.js";

export default samplesIn("npy");
