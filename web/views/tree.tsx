// Variants and resource handles.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Alert, pageOf, Pager } from "../parts/small.js";
import type { TensorAddress, ViewProps } from "../display/types.js";
import { engine } from "../state/engine.js";
import { useAnswer } from "../state/hooks.js";
import { cameFrom, show } from "../state/session.js";
import type { TreeItem } from "../worker/tree.js";

const PAGE_ITEMS = 100;
/** Branches start open while they are this few, down to this depth. */
const FEW_ITEMS = 4;
const OPEN_DEPTH = 3;

interface TreePath {
  root: TensorAddress;
  path: number[];
}

/** The rest of the way from a place to the tensor that the user has just come back from. */
function wayBack({ root, path }: TreePath): number[] | null {
  const from = cameFrom.peek();
  if (!from?.path || from.id !== root.id || from.opening !== root.opening) return null;
  return path.every((position, depth) => from.path![depth] === position)
    ? from.path.slice(path.length)
    : null;
}

function Node({
  item,
  place,
  startsOpen,
}: {
  item: TreeItem;
  place: TreePath;
  startsOpen: boolean;
}) {
  const [isOpen, setOpen] = useState(startsOpen || wayBack(place) !== null);
  const opener = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (wayBack(place)) opener.current?.focus();
  }, []);
  const heading = (
    <>
      <b>{item.label}</b> {item.detail}
    </>
  );
  if (item.children > 0) {
    return (
      <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>{heading}</summary>
        {isOpen && <Branches place={place} total={item.children} />}
      </details>
    );
  }
  return (
    <div class="leaf">
      {heading}{" "}
      {item.preview !== undefined && (
        <>
          <button
            ref={opener}
            class="chip"
            aria-label={`Open ${item.label}`}
            onClick={() => void show({ ...place.root, path: place.path })}
          >
            Open
          </button>
          <pre>{item.preview}</pre>
        </>
      )}
    </div>
  );
}

function Branches({ place, total }: { place: TreePath; total: number }) {
  const { root, path } = place;
  const [page, setPage] = useState(Math.floor((wayBack(place)?.[0] ?? 0) / PAGE_ITEMS));
  const range = pageOf(page, PAGE_ITEMS);
  const { value, error } = useAnswer(
    async () => ({ first: range.start, items: await engine.tree(root, path, range) }),
    [page],
  );
  return (
    <>
      <Alert>{error}</Alert>
      <Pager page={page} size={PAGE_ITEMS} total={total} onTurn={setPage} />
      <ul>
        {value?.items.map((item, i) => (
          <li key={value.first + i}>
            <Node
              item={item}
              place={{ root, path: [...path, value.first + i] }}
              startsOpen={total <= FEW_ITEMS && path.length < OPEN_DEPTH}
            />
          </li>
        ))}
      </ul>
    </>
  );
}

export function TreeView({ subject, contents }: ViewProps) {
  return (
    <div class="tree" role="group" aria-label="Tree" tabIndex={0}>
      <Branches place={{ root: subject.target, path: [] }} total={contents.count} />
    </div>
  );
}
