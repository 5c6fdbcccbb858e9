// The ways of `convert`, from which its `--to` and its extensions derive.
import type { Conversion } from "./conversion.js";
import { layersModel } from "./layers-model.js";
import { media } from "./media.js";
import { wholeModel } from "./model.js";
import { records } from "./records.js";
import { oneTensor } from "./tensor.js";

export const CONVERSIONS: Conversion[] = [oneTensor, wholeModel, layersModel, media, records];
