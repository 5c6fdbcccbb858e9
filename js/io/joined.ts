import { Data } from "./data.js";

/** Several files, at least one, as one that has their bytes in turn. */
export function joinData(parts: readonly Data[]): Data {
  const { session, name, maxGap } = parts[0] as Data;
  let size = 0;
  const placed = parts.map((data) => {
    const start = size;
    size += data.size;
    return { data, start, end: size };
  });
  const fill = async (target: Uint8Array, offset: number): Promise<void> => {
    for (const { data, start, end } of placed) {
      const from = Math.max(start, offset);
      const to = Math.min(end, offset + target.length);
      if (from < to) await data.fill(target.subarray(from - offset, to - offset), from - start);
    }
  };
  return new Data(session, name, size, fill, maxGap);
}
