// Runs are folders, so their names make a tree.

export interface RunNode {
  /** The whole name of its folder. */
  path: string;
  /** The part of it that the node above leaves. */
  name: string;
  /** The runs at it and within it. */
  runs: string[];
  children: RunNode[];
}

const byName = new Intl.Collator("en", { numeric: true });

/** `from` is where the part of each name begins that the nodes above leave. */
export function runTree(runs: string[], from = 0): RunNode[] {
  const nextFolder = (run: string): string => run.slice(0, `${run}/`.indexOf("/", from));
  return [...Map.groupBy(runs, nextFolder)]
    .sort(([a], [b]) => byName.compare(a, b))
    .map(([path, inside]) => {
      const below = inside.filter((run) => run !== path);
      const children = runTree(below, path.length + 1);
      // A folder that is no run, and has only one thing in it, is joined with that.
      const node =
        below.length === inside.length && children.length === 1
          ? children[0]!
          : { path, runs: inside, children };
      return { ...node, name: node.path.slice(from) };
    });
}
