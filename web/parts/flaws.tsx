// How many NaNs and infinities some weights have, and the way to the first of each.
import type { Special } from "../display/types.js";
import { whole } from "../display/words.js";
import { foundSpecial, goToSpecial } from "../state/selection.js";
import { report, show, targetOf } from "../state/session.js";
import { Swatch } from "./small.js";

interface Props {
  nans: number;
  infinities: number;
  /** The entry that a click on each count opens. A branch of the tree has none. */
  holders: Record<Special, number | undefined>;
}

async function showFirst(id: number, kind: Special): Promise<void> {
  const target = targetOf(id);
  foundSpecial.value = null;
  if ((await show(target)) === "shown") await goToSpecial(target, kind);
}

export function Flaws({ nans, infinities, holders }: Props) {
  const count = (kind: Special, total: number) => {
    if (total === 0) return null;
    const [id, word] = [holders[kind], kind === "nan" ? "NaN" : "inf"];
    const content = (
      <>
        <Swatch name={kind === "nan" ? "nan" : "inf"} />
        {`${whole(total)} ${word}`}
      </>
    );
    if (id === undefined) return <span class="flaws">{content}</span>;
    const onClick = (event: Event): void => {
      event.stopPropagation();
      showFirst(id, kind).catch(report);
    };
    return (
      <button class="flaws" title={`Show the first ${word}`} onClick={onClick}>
        {content}
      </button>
    );
  };
  return (
    <>
      {count("nan", nans)}
      {nans > 0 && infinities > 0 && " "}
      {count("infinity", infinities)}
    </>
  );
}
