import { X } from "lucide-preact";
import type { ListedMark } from "../../api/messages";
import { WALK_COMMANDS } from "../../commands/versions";
import { shownVersion } from "../../state/project";
import { unrequested, waitingMarks, walked } from "../../state/walk";
import { text } from "../../text";
import { threadWords } from "../../text/threads";
import { versionWords } from "../../text/versions";
import { IconButton } from "../buttons";
import { Result } from "../Result";
import { changeOf } from "../threads/Fate";
import { KeyButton } from "./KeyButton";

const words = versionWords.walk;
const MOST_NAMED = 3;

function Outcome({ mark: { label, carry, requirement } }: { mark: ListedMark }) {
  const fate = carry && (changeOf(carry) || threadWords.carries[carry.status]);
  return (
    <span class="outcome">
      <strong>{label}</strong> <span class="clipped">{fate}</span>{" "}
      {requirement && <Result result={requirement.verdict} name={threadWords.verdicts[requirement.verdict]} />}
    </span>
  );
}

/** What a new version has done, at a glance. */
export function Arrival() {
  const version = shownVersion.value ?? "";
  const [marks, changes] = [waitingMarks.value, unrequested.value.length];
  return (
    <div class="banner arrival" role="status" aria-label={words.arrival(version)}>
      <p>
        {marks.slice(0, MOST_NAMED).map((mark) => (
          <Outcome key={mark.label} mark={mark} />
        ))}
        {marks.length > MOST_NAMED && <span class="muted">{words.others(marks.length - MOST_NAMED)}</span>}
        {changes > 0 && <Result result="warn">{words.unrequestedCount(changes)}</Result>}
      </p>
      <KeyButton command={WALK_COMMANDS.begin} />
      <IconButton icon={X} label={text.dismiss} onClick={() => walked.set(version, true)} />
    </div>
  );
}
