import { useState } from "preact/hooks";
import { callLong } from "../../api/client";
import type { Notice } from "../../api/messages";
import { project } from "../../api/page";
import { saveDownload } from "../../state/exporting";
import { selectedParts, selectedRow } from "../../state/parts";
import { shownVersion } from "../../state/project";
import { isAdmin } from "../../state/rights";
import { text } from "../../text";
import { teamWords } from "../../text/team";
import { useAttempt } from "./attempt";
import { FormDialog } from "./FormDialog";

const words = { ...text.export, ...teamWords.downloads };

type Prepare = () => Promise<{ download: { url: string; name: string }; notices?: Notice[] }>;

const entriesOf = <Name extends string>(names: Record<Name, string>) => Object.entries(names) as [Name, string][];

export function Export() {
  const [selectedOnly, setSelectedOnly] = useState(false);
  const [decimalComma, setDecimalComma] = useState((0.5).toLocaleString().includes(","));
  const [outcome, setOutcome] = useState("");
  const { attempt, busy, failure } = useAttempt();
  const [version, selection] = [shownVersion.value, selectedRow.value];
  const parts = selectedOnly ? [...selectedParts.value].map(String) : undefined;

  const offer = (name: string, detail: string, prepare: Prepare) => {
    const fetchIt = async () => {
      setOutcome("");
      const { download, notices = [] } = await prepare();
      saveDownload(download);
      setOutcome([words.started, ...notices.map(({ message }) => message)].join(" "));
    };
    return (
      <button key={name} type="button" class="format" disabled={busy} onClick={() => attempt(fetchIt)}>
        <strong>{name}</strong> <span>{detail}</span>
      </button>
    );
  };
  return (
    <FormDialog title={words.title(version ?? "")}>
      <section>
        <h3>{words.model}</h3>
        {entriesOf(words.formats).map(([format, detail]) =>
          offer(format.toUpperCase(), detail, () => callLong("export", { project, version, format, parts })),
        )}
        {selection && (
          <label class="check">
            <input type="checkbox" checked={selectedOnly} onChange={() => setSelectedOnly(!selectedOnly)} />
            <span class="clipped">{words.only(selection.name)}</span>
          </label>
        )}
      </section>
      <section>
        <h3>{words.review}</h3>
        {entriesOf(words.reports).map(([format, detail]) =>
          offer(format.toUpperCase(), detail, () =>
            callLong("report", { project, version, format, decimal_comma: format === "csv" && decimalComma }),
          ),
        )}
        <label class="check">
          <input type="checkbox" checked={decimalComma} onChange={() => setDecimalComma(!decimalComma)} />
          {words.decimalComma}
        </label>
      </section>
      <section>
        <h3>{words.whole}</h3>
        {offer(...words.original, () => callLong("original", { project, version }))}
        {isAdmin.value && offer(...words.archive, () => callLong("export_project", { project }))}
      </section>
      <div class="outcome-line" role="status">
        {busy ? words.preparing : failure || outcome}
      </div>
    </FormDialog>
  );
}
