// A row is a name, what it is timed beside, and a function that gives both tasks for a size.

/** Makes rows of lists that have a name, the peer's name, the input for a size, and both calls on it. */
export const rowsFrom = (lists) =>
  lists.map(([name, beside, inputOf, ours, plain]) => [
    name,
    beside,
    (size) => {
      const input = inputOf(size);
      return input === undefined
        ? undefined
        : { ours: () => ours(input), plain: () => plain(input) };
    },
  ]);

/** An input of one size is timed in the first column alone. */
export const once = (input) => (size) => (size === 10 ? input : undefined);
