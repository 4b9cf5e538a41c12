import { useEffect, useMemo, useState } from "preact/hooks";
import { callLong } from "../../api/client";
import { projectPath } from "../../api/page";
import type { Answer } from "../../api/routes";
import { upload } from "../../api/upload";
import { text } from "../../text";
import { teamWords } from "../../text/team";
import { useAttempt } from "./attempt";
import { FormDialog, TextField } from "./FormDialog";

const words = teamWords.import;

function Imported({ answer }: { answer: Answer<"import_project"> }) {
  return (
    <>
      <p role="status">
        {[words.done(answer.version_count, answer.mark_count), ...answer.notices.map(({ message }) => message)].join(
          " ",
        )}
      </p>
      <div class="actions">
        <a class="button" href={projectPath(answer.project)}>
          {words.open}
        </a>
      </div>
    </>
  );
}

export function Import() {
  const [file, setFile] = useState<File>();
  const [name, setName] = useState("");
  const [sentBytes, setSentBytes] = useState(0);
  const [answer, setAnswer] = useState<Answer<"import_project">>();
  const { onSubmit, busy, failure } = useAttempt();
  const closing = useMemo(() => new AbortController(), []);
  useEffect(() => () => closing.abort(), []);

  const begin = async () => {
    if (!file) return;
    setSentBytes(0);
    const { id } = await upload(file.name, file, setSentBytes, closing.signal);
    setAnswer(await callLong("import_project", { file: [id], name: name.trim() || undefined }));
  };
  return (
    <FormDialog title={teamWords.menu.import}>
      {answer ? (
        <Imported answer={answer} />
      ) : (
        <form onSubmit={onSubmit(begin)}>
          <h3>{words.file}</h3>
          <input
            type="file"
            accept=".zip"
            aria-label={words.file}
            onChange={(event) => setFile(event.currentTarget.files?.[0])}
          />
          <h3>{words.name}</h3>
          <TextField label={words.name} placeholder={words.namePlaceholder} value={name} onInput={setName} />
          <p class="aside">{words.detail}</p>
          {failure}
          <div class="actions">
            {busy && file && sentBytes < file.size && (
              <progress aria-label={text.publish.uploading(file.name)} value={sentBytes} max={file.size} />
            )}
            {busy && <span role="status">{text.publish.importing}</span>}
            <button class="button" disabled={!file || busy}>
              {words.begin}
            </button>
          </div>
        </form>
      )}
    </FormDialog>
  );
}
