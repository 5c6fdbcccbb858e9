// What the CommonJS build uses in place of these globals, which Jest's jsdom environment lacks.
export {
  CompressionStream,
  DecompressionStream,
  ReadableStream,
  TransformStream,
  WritableStream,
} from "node:stream/web";
