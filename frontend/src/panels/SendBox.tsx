import { Hourglass } from "lucide-preact";
import { offline } from "../state/connection";
import { openDialog } from "../state/dialogs";
import { overallNote, overallNotes } from "../state/drafts";
import { submitting } from "../state/outbox";
import { agentName } from "../state/project";
import { whyReadOnly } from "../state/rights";
import { canSend, goAhead, send, unsentCount } from "../state/sending";
import { text } from "../text";
import { KeptText } from "./KeptText";
import { NoteBox } from "./NoteBox";

function ReadOnly({ why }: { why: "viewer" | "archived" }) {
  return (
    <div class="send-box">
      <p role="status">{text.readOnly[why]}</p>
      <KeptText />
    </div>
  );
}

export function SendBox({ version }: { version: string }) {
  if (whyReadOnly.value) return <ReadOnly why={whyReadOnly.value} />;
  return (
    <div class="send-box">
      <NoteBox
        label={text.send.overall}
        placeholder={text.send.overall}
        value={overallNote.value}
        readOnly={submitting.value}
        onInput={(note) => overallNotes.set(version, note)}
      />
      <label class="check">
        <input
          type="checkbox"
          checked={goAhead.value}
          onChange={(event) => (goAhead.value = event.currentTarget.checked)}
        />
        {text.send.goAhead}
      </label>
      <button type="button" class="filled-button" disabled={!canSend.value} onClick={send}>
        {submitting.value && <Hourglass aria-hidden="true" />}
        <span class="clipped">{text.send.button(agentName.value)}</span>
        {unsentCount.value > 0 && (
          <span class="count" aria-hidden="true">
            {unsentCount.value}
          </span>
        )}
      </button>
      {submitting.value && offline.value && <p role="status">{text.send.queued}</p>}
      <div class="deciding">
        {(["approve", "request"] as const).map((dialog) => (
          <button
            key={dialog}
            type="button"
            class="quiet-button"
            aria-haspopup="dialog"
            onClick={() => (openDialog.value = dialog)}
          >
            {text.approval[dialog]}
          </button>
        ))}
      </div>
    </div>
  );
}
