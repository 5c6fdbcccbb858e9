/** Notes the memory of every WebAssembly instance made from now on. */
export function watchHeaps() {
  const memories = [];
  WebAssembly.Instance = class extends WebAssembly.Instance {
    constructor(...args) {
      super(...args);
      memories.push(
        Object.values(this.exports).find((value) => value instanceof WebAssembly.Memory),
      );
    }
  };
  return {
    count: () => memories.length,
    largest: () => Math.max(...memories.map(({ buffer }) => buffer.byteLength)),
  };
}
