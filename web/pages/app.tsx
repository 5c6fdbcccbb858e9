import { h } from "preact";
import { useEffect } from "preact/hooks";
import { EntryList } from "../parts/entry-list.js";
import { InputButtons, InputTargets } from "../parts/inputs.js";
import { Notices } from "../parts/notices.js";
import { Alert } from "../parts/small.js";
import { visible } from "../display/words.js";
import { servedName } from "../state/address-fields.js";
import { tasks } from "../state/engine.js";
import {
  cancel,
  chosen,
  close,
  listing,
  opened,
  overview,
  problem,
  subject,
} from "../state/session.js";
import { isDark, switchTheme } from "../state/theme.js";
import { RecordsPage } from "./records.js";
import { RunsPage } from "./runs.js";
import { SignaturesPage } from "./signatures.js";
import { TensorPage } from "./tensor-page.js";
import { WeightsPage } from "./weights.js";
import { Welcome } from "./welcome.js";

const OVERVIEWS = {
  Runs: RunsPage,
  Weights: WeightsPage,
  Records: RecordsPage,
  Signatures: SignaturesPage,
};

function TaskBar() {
  const task = tasks.value.at(-1);
  return task ? (
    <div class="task" role="status">
      {task.label}…
      <progress aria-label={task.label} {...(task.fraction ? { value: task.fraction } : {})} />
      <button onClick={() => void cancel(task)}>Cancel</button>
    </div>
  ) : null;
}

function Main() {
  const { first, state, overviews } = listing.value!;
  if (subject.value) return <TensorPage subject={subject.value} />;
  if (overview.value) return h(OVERVIEWS[overview.value], null);
  const isWaiting = chosen.value !== null || (first === null && state === "listing");
  if (isWaiting) return <main />;
  if (overviews.length === 0) return <SignaturesPage />;
  return (
    <main class="overview">
      <p class="muted">Choose an overview, or a tensor from the list.</p>
    </main>
  );
}

function EmptyFolder() {
  return (
    <main class="welcome">
      <section class="drop-zone" role="status">
        <h1>Waiting for files</h1>
        <p>
          There is nothing in <b>{visible(servedName ?? "")}</b> yet. Logs and models will be shown
          as soon as they are written there.
        </p>
      </section>
    </main>
  );
}

function Workspace() {
  const { files, count, overviews } = listing.value!;
  if (files.length === 0) return <EmptyFolder />;
  const hasList = count > 1 || overviews.length > 0 || (count > 0 && chosen.value === null);
  return (
    <>
      <Notices showsFaults={hasList} />
      <div class="workspace">
        {hasList && <EntryList />}
        <Main />
      </div>
    </>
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
          onClick={() => close()}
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
          onClick={switchTheme}
        />
      </header>
      {problem.value && (
        <div class="problem">
          <Alert>{problem.value}</Alert>
          <button class="quiet" aria-label="Dismiss" onClick={() => (problem.value = null)}>
            ×
          </button>
        </div>
      )}
      {listing.value ? <Workspace key={opened.value} /> : <Welcome />}
      <TaskBar />
      <InputTargets />
    </>
  );
}
