// What is wrong with the open files, above whatever is on show.
import { useState } from "preact/hooks";
import { plural, visible } from "../shared/words.js";
import { listing, show, targetOf } from "../state/session.js";

const MAX_LISTED = 20;

export function Notices() {
  const notices = listing.value!.files.flatMap(({ name, notices }) =>
    notices.map((notice) => ({ ...notice, name })),
  );
  const [dismissed, setDismissed] = useState(0);
  if (notices.length <= dismissed) return null;
  return (
    <section class="notices" aria-label="Notices" aria-live="polite">
      <ul>
        {notices.slice(0, MAX_LISTED).map(({ name, message, id }) => (
          <li>
            <b>{name}</b>: {visible(message)}{" "}
            {id !== undefined && (
              <button class="chip" onClick={() => void show(targetOf(id))}>
                Show
              </button>
            )}
          </li>
        ))}
        {notices.length > MAX_LISTED && (
          <li>
            And {plural(notices.length - MAX_LISTED, "other")}: search the list for{" "}
            <code>unreadable</code>.
          </li>
        )}
      </ul>
      <button
        class="quiet"
        aria-label="Dismiss the notices"
        onClick={() => setDismissed(notices.length)}
      >
        ×
      </button>
    </section>
  );
}
