// What the CommonJS build uses in place of these globals, which Jest's jsdom environment lacks.
export const WEB_STREAMS = [
  "CompressionStream",
  "DecompressionStream",
  "ReadableStream",
  "TransformStream",
  "WritableStream",
];

/** Node takes a while to load them, and most commands need none. */
export const webStreams = {
  get module() {
    return process.getBuiltinModule("node:stream/web");
  },
};
