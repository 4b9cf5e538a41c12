import { useState } from "preact/hooks";
import { messageOf } from "../api/failure";
import { exportModel, exportOpen } from "../state/exporting";
import { selectedParts, selectedRow } from "../state/parts";
import { shownVersion } from "../state/project";
import { text } from "../text";
import { Dialog } from "./Dialog";

const words = text.export;
type Format = keyof typeof words.formats;

function Form() {
  const [selectedOnly, setSelectedOnly] = useState(false);
  const [outcome, setOutcome] = useState<{ lines: string[]; busy?: boolean; failed?: boolean }>({ lines: [] });
  const selection = selectedRow.value;
  const download = (format: Format) => {
    setOutcome({ lines: [words.preparing], busy: true });
    exportModel(format, selectedOnly ? [...selectedParts.value] : undefined).then(
      (notices) => setOutcome({ lines: [words.started, ...notices] }),
      (error: unknown) => setOutcome({ lines: [messageOf(error)], failed: true }),
    );
  };
  return (
    <div class="export-form">
      {selection && (
        <label class="check">
          <input type="checkbox" checked={selectedOnly} onChange={() => setSelectedOnly(!selectedOnly)} />
          <span class="clipped">{words.only(selection.name)}</span>
        </label>
      )}
      {(Object.keys(words.formats) as Format[]).map((format) => (
        <button key={format} type="button" class="format" disabled={outcome.busy} onClick={() => download(format)}>
          <strong>{format.toUpperCase()}</strong> <span>{words.formats[format]}</span>
        </button>
      ))}
      <p role="status" class={outcome.failed ? "error" : undefined}>
        {outcome.lines.join(" ")}
      </p>
    </div>
  );
}

export function Export() {
  if (!exportOpen.value) return null;
  return (
    <Dialog title={words.title(shownVersion.value ?? "")} kind="export" closed={() => (exportOpen.value = false)}>
      <Form />
    </Dialog>
  );
}
