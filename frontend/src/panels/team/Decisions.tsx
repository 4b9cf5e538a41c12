import type { Decided } from "../../api/messages";
import { approval } from "../../state/approval";
import { text } from "../../text";
import { teamWords } from "../../text/team";
import { formatAge, formatMoment } from "../format";
import { APPROVAL_RESULTS, Result } from "../Result";
import "../../styles/team.css";

const words = teamWords.approval;

function Entry({ decided }: { decided: Decided }) {
  const { author, decision, decided: time, why_not, stale, open_marks, unmet_requirements } = decided;
  const left = [
    open_marks.length > 0 && words.openThen(open_marks),
    unmet_requirements.length > 0 && words.unmetThen(unmet_requirements),
  ].filter(Boolean);
  return (
    <li>
      <p class="message-head">
        <strong class="clipped">{author}</strong>
        <span class="clipped">{words.deeds[decision]}</span>
        <time dateTime={time} title={formatMoment(time)}>
          {formatAge(time)}
        </time>
      </p>
      {decision === "approved" && left.length > 0 && <p class="aside">{left.join(" · ")}</p>}
      {why_not && <p class="aside caution">{words.whyNot[why_not]}</p>}
      {stale && <p class="aside caution">{words.stale}</p>}
    </li>
  );
}

export function Decisions() {
  const answer = approval.answer.value;
  if (!answer) return null;
  return (
    <section class="decisions" aria-label={words.title}>
      <Result result={APPROVAL_RESULTS[answer.state]}>
        <strong>{text.approval.states[answer.state]}</strong>
      </Result>
      <ul>
        {answer.decisions.map((decided) => (
          <Entry key={decided.id} decided={decided} />
        ))}
      </ul>
    </section>
  );
}
