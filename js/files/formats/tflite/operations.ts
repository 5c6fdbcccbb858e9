// The operations of a TFLite model as parts, by which `diff` names the one that has changed.
import type { FilePart } from "../../listing/types.js";
import type { Operation } from "./raw.js";

/** TFLite's operations in the order of their numbers. The later ones, of StableHLO, go by number. */
const NAMES = `
  ADD AVERAGE_POOL_2D CONCATENATION CONV_2D DEPTHWISE_CONV_2D DEPTH_TO_SPACE DEQUANTIZE
  EMBEDDING_LOOKUP FLOOR FULLY_CONNECTED HASHTABLE_LOOKUP L2_NORMALIZATION L2_POOL_2D
  LOCAL_RESPONSE_NORMALIZATION LOGISTIC LSH_PROJECTION LSTM MAX_POOL_2D MUL RELU RELU_N1_TO_1
  RELU6 RESHAPE RESIZE_BILINEAR RNN SOFTMAX SPACE_TO_DEPTH SVDF TANH CONCAT_EMBEDDINGS SKIP_GRAM
  CALL CUSTOM EMBEDDING_LOOKUP_SPARSE PAD UNIDIRECTIONAL_SEQUENCE_RNN GATHER BATCH_TO_SPACE_ND
  SPACE_TO_BATCH_ND TRANSPOSE MEAN SUB DIV SQUEEZE UNIDIRECTIONAL_SEQUENCE_LSTM STRIDED_SLICE
  BIDIRECTIONAL_SEQUENCE_RNN EXP TOPK_V2 SPLIT LOG_SOFTMAX DELEGATE BIDIRECTIONAL_SEQUENCE_LSTM
  CAST PRELU MAXIMUM ARG_MAX MINIMUM LESS NEG PADV2 GREATER GREATER_EQUAL LESS_EQUAL SELECT SLICE
  SIN TRANSPOSE_CONV SPARSE_TO_DENSE TILE EXPAND_DIMS EQUAL NOT_EQUAL LOG SUM SQRT RSQRT SHAPE POW
  ARG_MIN FAKE_QUANT REDUCE_PROD REDUCE_MAX PACK LOGICAL_OR ONE_HOT LOGICAL_AND LOGICAL_NOT UNPACK
  REDUCE_MIN FLOOR_DIV REDUCE_ANY SQUARE ZEROS_LIKE FILL FLOOR_MOD RANGE RESIZE_NEAREST_NEIGHBOR
  LEAKY_RELU SQUARED_DIFFERENCE MIRROR_PAD ABS SPLIT_V UNIQUE CEIL REVERSE_V2 ADD_N GATHER_ND COS
  WHERE RANK ELU REVERSE_SEQUENCE MATRIX_DIAG QUANTIZE MATRIX_SET_DIAG ROUND HARD_SWISH IF WHILE
  NON_MAX_SUPPRESSION_V4 NON_MAX_SUPPRESSION_V5 SCATTER_ND SELECT_V2 DENSIFY SEGMENT_SUM
  BATCH_MATMUL PLACEHOLDER_FOR_GREATER_OP_CODES CUMSUM CALL_ONCE BROADCAST_TO RFFT2D CONV_3D IMAG
  REAL COMPLEX_ABS HASHTABLE HASHTABLE_FIND HASHTABLE_IMPORT HASHTABLE_SIZE REDUCE_ALL
  CONV_3D_TRANSPOSE VAR_HANDLE READ_VARIABLE ASSIGN_VARIABLE BROADCAST_ARGS RANDOM_STANDARD_NORMAL
  BUCKETIZE RANDOM_UNIFORM MULTINOMIAL GELU DYNAMIC_UPDATE_SLICE RELU_0_TO_1 UNSORTED_SEGMENT_PROD
  UNSORTED_SEGMENT_MAX UNSORTED_SEGMENT_SUM ATAN2 UNSORTED_SEGMENT_MIN SIGN BITCAST BITWISE_XOR
  RIGHT_SHIFT`
  .trim()
  .split(/\s+/);

const WINDOW = ["padding", "stride_w", "stride_h"];
const DILATION = ["dilation_w", "dilation_h"];

/** The options of the usual operations, in the order of their slots. Any other goes by its slot. */
const OPTIONS: [RegExp, string[]][] = [
  [/^CONV_2D$/, [...WINDOW, "activation", ...DILATION]],
  [/^DEPTHWISE_CONV_2D$/, [...WINDOW, "depth_multiplier", "activation", ...DILATION]],
  [/^TRANSPOSE_CONV$/, [...WINDOW, "activation"]],
  [/_POOL_2D$/, [...WINDOW, "filter_width", "filter_height", "activation"]],
  [/^FULLY_CONNECTED$/, ["activation", "weights_format", "keep_num_dims"]],
  [/^(ADD|SUB|MUL|DIV|L2_NORMALIZATION|.*LSTM)$/, ["activation"]],
  [/^CONCATENATION$/, ["axis", "activation"]],
  [/^SOFTMAX$/, ["beta"]],
  [/^LEAKY_RELU$/, ["alpha"]],
];

const CHOICES: Record<string, string[] | undefined> = {
  padding: ["same", "valid"],
  activation: ["none", "relu", "relu_n1_to_1", "relu6", "tanh", "sign_bit"],
};

/** A file leaves out an option that has its default, which is 1 for a dilation and otherwise 0. */
function textOf(option: string, stored: number | undefined): string {
  const usual = DILATION.includes(option) ? 1 : 0;
  const bits = stored === undefined || Number.isNaN(stored) ? usual : stored;
  if (option !== "alpha" && option !== "beta") return CHOICES[option]?.[bits] ?? String(bits);
  const [float = 0] = new Float32Array(Int32Array.of(bits).buffer);
  return String(Number(float.toPrecision(7)));
}

export function partsOf(operations: Operation[]): FilePart[] {
  return operations.map(({ output, code, customName, options }) => {
    const type = customName || (NAMES[code] ?? `operation ${code}`);
    const known = OPTIONS.find(([pattern]) => pattern.test(type))?.[1] ?? [];
    const settings = new Map(known.map((option, slot) => [option, textOf(option, options[slot])]));
    for (const [slot, stored] of Array.from(options).entries()) {
      if (slot >= known.length && !Number.isNaN(stored))
        settings.set(`option ${slot}`, String(stored));
    }
    // An output is named after all that was fused into it, as in "net/dense/MatMul;net/dense/Relu".
    const name = output.replace(/;.*/s, "").replace(/\/[^/]*$/, "");
    return { name, key: `${name} ${type}`, type, settings };
  });
}
