import { plural } from "../display/words.js";
import { setOptions } from "../state/session.js";

/** Tells of the points that a card leaves out, because their run logged those steps again. */
export function Replaced({ count = 0 }: { count: number | undefined }) {
  if (count === 0) return null;
  return (
    <p class="warning">
      {plural(count, "earlier point was", "earlier points were")} replaced when steps were logged
      again.{" "}
      <button class="chip" onClick={() => setOptions({ repeats: "keep" })}>
        Keep them
      </button>
    </p>
  );
}
