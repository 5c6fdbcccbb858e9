import { samplesIn } from "../../files/support.js";

export default [...samplesIn("../hdf5", /\.h5$/), ...samplesIn("../cases/hdf5")];
