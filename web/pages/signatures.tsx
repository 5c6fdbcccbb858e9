// What the files hold beside tensors: chiefly signatures.
import { listing } from "../state/session.js";
import { FileDetails } from "../views/file-details.js";

export function SignaturesPage() {
  const { files, count, state } = listing.value!;
  const described = files.filter(({ metaGraphs }) => metaGraphs.length > 0);
  return (
    <main class="overview">
      {(described.length > 0 ? described : files).map((file) => (
        <section>
          <h1>{file.name}</h1>
          <FileDetails {...file} />
        </section>
      ))}
      {described.length === 0 && state !== "listing" && (
        <p class="muted">
          {count === 0 ? "No tensors were found." : "Choose a tensor from the list."}
        </p>
      )}
    </main>
  );
}
