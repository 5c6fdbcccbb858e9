import { useEffect } from "preact/hooks";
import { tasks } from "../state/engine.js";
import { cancel, chosen, close, listing, opened, problem, subject } from "../state/session.js";
import { isDark } from "../state/theme.js";
import { EntryList } from "./entry-list.js";
import { InputButtons, InputTargets } from "./inputs.js";
import { Overview } from "./overview.js";
import { Alert } from "./small.js";
import { TensorPage } from "./tensor-page.js";
import { Welcome } from "./welcome.js";

function TaskBar() {
  const task = tasks.value.at(-1);
  return task ? (
    <div class="task" role="status">
      {task.label}…
      <progress aria-label={task.label} {...(task.fraction ? { value: task.fraction } : {})} />
      <button onClick={() => void cancel()}>Cancel</button>
    </div>
  ) : null;
}

function Workspace() {
  const { files, count, first, state } = listing.value!;
  const hasSignatures = files.some(({ metaGraphs }) => metaGraphs.length > 0);
  return (
    <div class="workspace">
      {(count > 1 || (count > 0 && (hasSignatures || chosen.value === null))) && (
        <EntryList hasSignatures={hasSignatures} />
      )}
      {subject.value ? (
        <TensorPage key={subject.value.key} subject={subject.value} />
      ) : chosen.value === null && (first !== null || state !== "listing") ? (
        <Overview listing={listing.value!} />
      ) : (
        <main />
      )}
    </div>
  );
}

export function App() {
  const name = listing.value?.files[0]?.name;
  useEffect(() => {
    document.title = name ? `${name} – Tensor inspector` : "Tensor inspector";
  }, [name]);
  return (
    <>
      <header class="bar">
        <button
          class="quiet brand"
          aria-label="Tensor inspector, back to the start"
          onClick={close}
        >
          <img src="./icon.svg" alt="" width={20} height={20} />
          <span>Tensor inspector</span>
        </button>
        {listing.value && <InputButtons />}
        <button
          class="quiet theme"
          aria-label="Dark theme"
          title="Switch between light and dark"
          aria-pressed={isDark.value}
          onClick={() => (isDark.value = !isDark.value)}
        />
      </header>
      <Alert>{problem.value}</Alert>
      {listing.value ? <Workspace key={opened.value} /> : <Welcome />}
      <TaskBar />
      <InputTargets />
    </>
  );
}
