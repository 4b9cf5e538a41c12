import { useEffect, useState } from "preact/hooks";
import { call } from "../../api/client";
import type { Decided } from "../../api/messages";
import { project } from "../../api/page";
import type { Answer } from "../../api/routes";
import { decide } from "../../state/approval";
import { closeDialog } from "../../state/dialogs";
import { fits, openNote, overallNotes } from "../../state/drafts";
import { shownVersion, status } from "../../state/project";
import { unsentCount } from "../../state/sending";
import { text } from "../../text";
import { teamWords } from "../../text/team";
import { NoteBox } from "../NoteBox";
import { Result } from "../Result";
import { useAttempt } from "./attempt";
import { FormDialog } from "./FormDialog";

const words = teamWords.approval;

type Decision = Decided["decision"];

function StillOpen({ answer, decision }: { answer: Answer<"approval">; decision: Decision }) {
  const { open_marks: open, unmet_requirements: unmet, decisions, yours_counts } = answer;
  const unsent = unsentCount.value + (openNote.value?.note && !openNote.value.before ? 1 : 0);
  const objectors = decisions.filter((other) => other.decision === "changes_requested" && other.counts && !other.you);
  const approving = decision === "approved";
  const line = (result: Parameters<typeof Result>[0]["result"], sentence: string) => (
    <li>
      <Result result={result} />
      {sentence}
    </li>
  );
  return (
    <ul class="still-open">
      {approving && open.length + unmet.length === 0 && line("pass", words.nothingOpen)}
      {open.length > 0 && line(approving ? "warn" : "info", words.open(open))}
      {unmet.length > 0 && line("fail", words.unmet(unmet))}
      {unsent > 0 && line(approving ? "warn" : "info", words.unsent[decision](unsent))}
      {approving && objectors.length > 0 && line("warn", words.blocked(objectors.map(({ author }) => author)))}
      {yours_counts === false && line("warn", words.yoursDoesNotCount)}
      {decisions.some(({ you }) => you) && line("info", words.replaces)}
    </ul>
  );
}

function Decide({ decision }: { decision: Decision }) {
  // The decision is on what the person looked at, even if another version arrives or its units change meanwhile.
  const [version] = useState(shownVersion.peek() ?? "");
  const [answer, setAnswer] = useState<Answer<"approval">>();
  const { attempt, busy, failure } = useAttempt();
  useEffect(() => {
    const look = async () => {
      const latest = await call("approval", { project, version });
      setAnswer((first) => ({ ...latest, content: first?.content ?? latest.content }));
    };
    if (answer) look().catch(() => undefined);
    else attempt(look);
  }, [status.value?.event]);

  const comment = overallNotes.get(version) ?? "";
  const confirm = () =>
    answer && attempt(() => decide({ version, decision, content: answer.content }).then(closeDialog));
  return (
    <FormDialog title={words.titles[decision](version)}>
      {answer && <StillOpen answer={answer} decision={decision} />}
      <NoteBox
        label={words.comment}
        placeholder={words.commentPlaceholder}
        value={comment}
        readOnly={busy && answer !== undefined}
        onInput={(typed) => overallNotes.set(version, typed)}
      />
      {failure}
      <div class="actions">
        <button type="button" class="quiet-button" onClick={closeDialog}>
          {text.cancel}
        </button>
        <button type="button" class="button" disabled={!answer || busy || !fits(comment)} onClick={confirm}>
          {words.confirm[decision]}
        </button>
      </div>
    </FormDialog>
  );
}

export const Approve = () => <Decide decision="approved" />;
export const RequestChanges = () => <Decide decision="changes_requested" />;
