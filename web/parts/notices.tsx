// What is wrong with the open files, above whatever is on show.
import { useState } from "preact/hooks";
import { isLogFile } from "../display/library.js";
import type { FileChange, Notice } from "../display/types.js";
import { plural, visible } from "../display/words.js";
import { isFollowing } from "../state/live.js";
import { listing, overview, show, subject, targetOf } from "../state/session.js";

const MAX_LISTED = 20;
const CHANGES: Record<FileChange, string> = {
  "has changed": "have changed",
  "is gone": "are gone",
  "is new": "are new",
};

/** The changes that the page does not follow by itself. */
export function pendingChanges(): Map<string, FileChange> {
  const { changes } = listing.value!;
  return isFollowing.value ? new Map([...changes].filter(([name]) => !isLogFile(name))) : changes;
}

/** A followed log is up to date whatever happens to the files beside it, such as checkpoints. */
export const isLiveLogOnShow = (): boolean =>
  isFollowing.value &&
  (subject.value ? isLogFile(subject.value.label.file) : overview.value === "Runs");

function Changes({ changes }: { changes: Map<string, FileChange> }) {
  const sentences = [...Map.groupBy(changes, ([, change]) => change)].map(([change, files]) => (
    <>
      <b>{visible(files[0]![0])}</b>{" "}
      {files.length > 1
        ? `and ${plural(files.length - 1, "other file")} ${CHANGES[change]}`
        : change}
      {". "}
    </>
  ));
  return (
    <li>
      {sentences}Reload the page to see that.{" "}
      <button class="chip" onClick={() => location.reload()}>
        Reload
      </button>
    </li>
  );
}

/** The fault of a file that is open alone is on its page already. */
export function Notices({ showsFaults }: { showsFaults: boolean }) {
  const { files, warnings } = listing.value!;
  const changes = isLiveLogOnShow() ? new Map<string, FileChange>() : pendingChanges();
  const notices: (Notice & { name?: string })[] = [
    ...warnings.map((message) => ({ message })),
    ...files.flatMap(({ name, notices }) => notices.map((notice) => ({ ...notice, name }))),
  ].filter(({ id }: Notice) => showsFaults || id === undefined);
  const count = notices.length + changes.size;
  const [dismissed, setDismissed] = useState(0);
  if (count <= dismissed) return null;
  return (
    <section class="notices" aria-label="Notices" aria-live="polite">
      <ul>
        {changes.size > 0 && <Changes changes={changes} />}
        {notices.slice(0, MAX_LISTED).map(({ name, message, id }) => (
          <li>
            {name && (
              <>
                <b>{name}</b>:{" "}
              </>
            )}
            {visible(message)}{" "}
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
      <button class="quiet" aria-label="Dismiss the notices" onClick={() => setDismissed(count)}>
        ×
      </button>
    </section>
  );
}
