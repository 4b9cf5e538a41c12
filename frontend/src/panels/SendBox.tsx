import { Hourglass } from "lucide-preact";
import { offline } from "../state/connection";
import { origins } from "../state/delivery";
import { openDialog } from "../state/dialogs";
import { overallNote, overallNotes } from "../state/drafts";
import { submitting } from "../state/outbox";
import { agentName, shownVersion } from "../state/project";
import { proposedCount, proposedValues } from "../state/proposing";
import { whyReadOnly } from "../state/rights";
import { canSend, goAhead, markedElsewhere, send, unsentCount } from "../state/sending";
import { text } from "../text";
import { buildWords } from "../text/parameters";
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

/** What Send takes along that is not in the list of marks. */
function AlsoSent() {
  const things = [
    ...(proposedCount.value ? [buildWords.values(Object.keys(proposedValues.value))] : []),
    ...(markedElsewhere.value.length ? [buildWords.marksOn(markedElsewhere.value)] : []),
  ];
  return things.length ? <p class="also-sent">{buildWords.alsoSent(things)}</p> : null;
}

export function SendBox({ version }: { version: string }) {
  if (whyReadOnly.value) return <ReadOnly why={whyReadOnly.value} />;
  const elsewhere = origins.value.filter((origin) => markedElsewhere.value.includes(origin.version));
  const amount = unsentCount.value + elsewhere.length + proposedCount.value;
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
      <AlsoSent />
      <button type="button" class="filled-button" disabled={!canSend.value} onClick={send}>
        {submitting.value && <Hourglass aria-hidden="true" />}
        <span class="clipped">{text.send.button(agentName.value)}</span>
        {amount > 0 && (
          <span class="count" aria-hidden="true">
            {amount}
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
            // A preview is not a version to decide on.
            disabled={version !== shownVersion.value}
            onClick={() => (openDialog.value = dialog)}
          >
            {text.approval[dialog]}
          </button>
        ))}
      </div>
    </div>
  );
}
