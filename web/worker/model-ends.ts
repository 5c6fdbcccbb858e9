// What goes into a model and what comes out, for the line under its name.
import type { TensorFile } from "tensorproto/files";
import { endsOfKerasModel, infoText, signaturesByUse } from "../display/library.js";
import type { ModelEnds } from "../display/types.js";
import { visible } from "../display/words.js";

const MAX_NAMED = 3;
const MAX_NAME = 60;

function sideText(ends: [name: string, text: string][]): string {
  const named = ends.slice(0, MAX_NAMED).map(([name, text]) => {
    return `${visible(name, MAX_NAME)} ${visible(text, 2 * MAX_NAME)}`;
  });
  return named.join("; ") + (ends.length > MAX_NAMED ? ` and ${ends.length - MAX_NAMED} more` : "");
}

/** The ends of the signature that a server calls, or else those that a Keras config states. */
export function endsOf({ metaGraphs, config }: TensorFile): ModelEnds | null {
  const [[name, signature] = []] = signaturesByUse(metaGraphs[0]?.signatures ?? {});
  if (signature && Object.keys(signature.inputs).length > 0) {
    const [inputs, outputs] = [signature.inputs, signature.outputs].map((infos) =>
      sideText(
        Object.keys(infos)
          .sort()
          .map((key) => [key, infoText(infos[key]!)]),
      ),
    );
    return { signature: visible(name!, MAX_NAME), inputs: inputs!, outputs: outputs! };
  }
  const { input, output = [] } = Object.groupBy(endsOfKerasModel(config), ({ side }) => side);
  if (!input) return null;
  return {
    signature: "",
    inputs: sideText(input.map(({ name, text }) => [name, text])),
    outputs: sideText(output.map(({ name, text }) => [name, `(${text})`])),
  };
}
