// jsfive has no types. It gives values only as plain arrays, so we also use the parts of it that say
// where they lie. Those are private, which is why package.json pins its version.
declare module "jsfive" {
  export interface Item {
    readonly attrs: Record<string, unknown>;
    readonly _dataobjects: {
      readonly offset: number;
      readonly is_dataset: boolean;
      find_msg_type(type: number): Map<"offset_to_message" | "flags", number>[];
    };
  }

  export interface Dataset extends Item {
    readonly shape: number[];
  }

  export interface Group extends Item {
    readonly keys: string[];
    /** An address, or the path of a soft link. */
    readonly _links: Record<string, number | string>;
    get(name: string): Group | Dataset;
  }

  export const File: new (buffer: ArrayBuffer) => Group;
}
