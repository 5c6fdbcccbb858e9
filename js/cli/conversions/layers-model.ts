// A Keras model, as the files that TensorFlow.js loads with `loadLayersModel`.
import { TensorProtoError } from "../../entry/index.js";
import { convertKeras, isKerasModel } from "../../keras-to-tfjs/index.js";
import { writeTfjsModel } from "../../keras-to-tfjs/write.js";
import { Failure, UsageError } from "../failure.js";
import { Input, isPipe } from "../input.js";
import { choiceOption } from "../options.js";
import { aboutOutput, type Conversion, type Job, useInput } from "./conversion.js";

/** A layers model is all of the Keras model, so no other option can choose a part of it. */
const OPTIONS = ["to", "output", "dtype", "format", "weights", "no-optimizer"];

const OTHER_WAYS = [
  "--to tfjs writes only the weights. For a SavedModel, the Python package tensorflowjs makes a graph model:",
  "  tensorflowjs_converter --input_format=tf_saved_model saved web",
];

/** A refusal has a line for each layer. */
function withLines(title: string, error: unknown): unknown {
  if (!(error instanceof TensorProtoError) || error.code !== "UNSUPPORTED") return error;
  const [first, ...details] = error.message.split("\n");
  return new Failure(`${title}: ${first}`, details);
}

/** A pipe can be read only once, so it is taken for a model. */
export async function holdsOneTensor(path: string): Promise<boolean> {
  if (isPipe(path)) return false;
  const look = async (input: Input): Promise<boolean> => {
    const isOne = !isKerasModel(input.file) && (await input.loneEntry()) !== undefined;
    input.warnings.drop();
    return isOne;
  };
  // The conversion opens it again, and reports any fault.
  return Input.use(path, {}, look).catch(() => false);
}

function checkJob({ name, output, options }: Job): void {
  if (output === "-") throw new UsageError("expected a path, as tfjs-layers is several files");
  const other = Object.keys(options).find((option) => !OPTIONS.includes(option));
  const unfit = name === undefined ? other && `--${other}` : "a NAME";
  if (unfit) throw new UsageError(`${unfit} does not go with tfjs-layers, which is a whole model`);
}

export const layersModel: Conversion = {
  types: [{ name: "tfjs-layers", extensions: ["model.json"] }],
  isWhole: true,
  run(job) {
    checkJob(job);
    const dtype = choiceOption(job.options, "dtype", ["float32", "float16"]);
    return useInput(job, async (input, { output }) => {
      if (!isKerasModel(input.file)) {
        throw new Failure(
          `${input.title}: expected a Keras model with its config, as model.save() writes it in a .keras or .h5 file`,
          OTHER_WAYS,
        );
      }
      const model = await convertKeras(input.file, { dtype }, input.warnings.warn).catch(
        (error: unknown) => {
          throw withLines(input.title, error);
        },
      );
      // Other converters take the folder.
      const target = /\.json$/i.test(output) ? output : `${output}/model.json`;
      await writeTfjsModel(target, model).catch((error: unknown) => {
        throw aboutOutput(output, error);
      });
      return 0;
    });
  },
};
