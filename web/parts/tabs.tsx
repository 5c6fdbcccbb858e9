import type { ComponentChildren } from "preact";
import { moveByKey } from "./keys.js";

interface Props<Name> {
  label: string;
  names: Name[];
  chosen: Name;
  onChoose: (name: Name) => void;
  /** The chosen tab's panel. */
  children: ComponentChildren;
}

export function Tabs<Name extends string>({
  label,
  names,
  chosen,
  onChoose,
  children,
}: Props<Name>) {
  const onKeyDown = (event: KeyboardEvent): void => {
    const at = { row: 0, column: names.indexOf(chosen) };
    const to = moveByKey(event, at, { rows: 1, columns: names.length });
    if (!to) return;
    onChoose(names[to.column]!);
    document.getElementById(`tab-${names[to.column]}`)!.focus();
  };
  return (
    <div class="views">
      <div role="tablist" aria-label={label} onKeyDown={onKeyDown}>
        {names.map((name) => (
          <button
            key={name}
            id={`tab-${name}`}
            role="tab"
            aria-selected={name === chosen}
            tabIndex={name === chosen ? 0 : -1}
            onClick={() => onChoose(name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div class="view" role="tabpanel" aria-labelledby={`tab-${chosen}`}>
        {children}
      </div>
    </div>
  );
}
