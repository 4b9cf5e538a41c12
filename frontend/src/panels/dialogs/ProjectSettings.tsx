import { useState } from "preact/hooks";
import { call } from "../../api/client";
import { project } from "../../api/page";
import type { Input } from "../../api/routes";
import { refresh, status } from "../../state/project";
import { teamWords } from "../../text/team";
import { useAttempt } from "./attempt";
import { FormDialog, TextField } from "./FormDialog";

const words = teamWords.project;

async function edit(changes: Omit<Input<"edit_project">, "project">): Promise<void> {
  await call("edit_project", { project, ...changes });
  await refresh();
}

async function remove(confirm: string): Promise<void> {
  await call("delete_project", { project, confirm });
  location.assign("/");
}

/** As a browser shows a name, which is all that a person has to type it from. */
const asSeen = (name: string) => name.normalize().trim().replace(/\s+/g, " ");

export function ProjectSettings() {
  const { title = "", archived, guests_see_source } = status.value ?? {};
  const [name, setName] = useState(title);
  const [confirmation, setConfirmation] = useState("");
  const { attempt, onSubmit, busy, failure } = useAttempt("queued");
  return (
    <FormDialog title={teamWords.menu.project}>
      <section>
        <h3>{words.name}</h3>
        <form class="form-row" onSubmit={onSubmit(() => edit({ title: name }))}>
          <TextField label={words.name} value={name} onInput={setName} />
          <button class="button" disabled={!name.trim() || name.trim() === title}>
            {words.rename}
          </button>
        </form>
        <p class="aside">{words.renameDetail}</p>
      </section>
      <label class="check">
        <input
          type="checkbox"
          // While the call runs, the box stays as it was clicked.
          checked={busy ? undefined : Boolean(guests_see_source)}
          onChange={() => attempt(() => edit({ guests_see_source: !guests_see_source }))}
        />
        {words.guestsSeeSource}
      </label>
      <div class="form-row">
        <p>{archived ? words.restoreDetail : words.archiveDetail}</p>
        <button type="button" class="button" onClick={() => attempt(() => edit({ archived: !archived }))}>
          {archived ? words.restore : words.archive}
        </button>
      </div>
      <section class="set-apart">
        <h3>{words.deleteTitle}</h3>
        <p class="written">{words.deleteDetail(title)}</p>
        <form class="form-row" onSubmit={onSubmit(() => remove(title))}>
          <TextField label={words.confirm} value={confirmation} onInput={setConfirmation} />
          <button class="button error" disabled={asSeen(confirmation) !== asSeen(title)}>
            {words.delete}
          </button>
        </form>
      </section>
      {failure}
    </FormDialog>
  );
}
