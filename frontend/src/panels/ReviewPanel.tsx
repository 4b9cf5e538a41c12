import { X } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { WALK_COMMANDS } from "../commands/versions";
import { comparisonView } from "../state/beside";
import { report } from "../state/checks";
import { legend } from "../state/maps";
import { marks, selectedMark } from "../state/marks";
import { showPanel } from "../state/preferences";
import { baseVersion, isDecidedOn, shownStatus, shownVersion, submissions } from "../state/project";
import { REVIEW_TABS, reviewTab, type ReviewTab } from "../state/review-tab";
import { markedElsewhere } from "../state/sending";
import { canWalk, unrequested, waitingMarks, walkOffered } from "../state/walk";
import { text } from "../text";
import { checkWords } from "../text/checks";
import { buildWords } from "../text/parameters";
import { versionWords } from "../text/versions";
import { IconButton } from "./buttons";
import { KeyButton } from "./changes/KeyButton";
import { Exchange } from "./Exchange";
import { MarkList } from "./MarkList";
import { onDemand } from "./onDemand";
import { Result } from "./Result";
import { SendBox } from "./SendBox";
import { Tabs } from "./Tabs";

const TITLES = { marks: text.marks.title, changes: versionWords.title, checks: checkWords.title };
const PANES = {
  marks: MarkList,
  changes: onDemand(async () => (await import("./changes/ChangesPane")).ChangesPane),
  checks: onDemand(async () => (await import("./checks/ChecksPane")).ChecksPane),
};
const Decisions = onDemand(async () => (await import("./team/Decisions")).Decisions);

function TabNews({ tab }: { tab: ReviewTab }) {
  if (tab === "marks") return <span class="muted">{marks.value.length || ""}</span>;
  if (tab === "changes") {
    const amount = unrequested.value.length;
    return amount ? <Result result="warn" name={versionWords.walk.unrequestedCount(amount)} /> : null;
  }
  const verdict = report.answer.value?.verdict;
  return verdict ? <Result result={verdict} name={checkWords.verdicts[verdict]} /> : null;
}

/** A receipt, an echo and a thread are on the Marks tab. Only the first two are worth ending a comparison or a map. */
function useMarksTabForNews(): void {
  const latest = submissions.value.find((submission) => submission.yours);
  useEffect(() => {
    if (latest) reviewTab.value = "marks";
  }, [latest?.id, latest?.echo]);
  useEffect(() => {
    if (selectedMark.value && comparisonView.peek() === "off" && !legend.peek()) reviewTab.value = "marks";
  }, [selectedMark.value]);
}

export function ReviewPanel() {
  const version = shownStatus.value;
  const tab = reviewTab.value;
  const Pane = PANES[tab];
  useMarksTabForNews();
  return (
    <aside class="panel review-panel" aria-label={text.marks.title}>
      <div class="panel-head">
        <Tabs
          label={versionWords.tabs}
          pane="review-pane"
          tabs={REVIEW_TABS}
          chosen={tab}
          choose={(chosen) => (reviewTab.value = chosen)}
          title={(each) => (
            <>
              {TITLES[each]} <TabNews tab={each} />
            </>
          )}
        />
        <IconButton icon={X} label={text.close} onClick={() => showPanel("review", false)} />
      </div>
      <div key={tab} id="review-pane" class="review-body" role="tabpanel" aria-labelledby={`${tab}-tab`}>
        {tab === "marks" && isDecidedOn.value && <Decisions />}
        {version?.summary && tab !== "checks" && (
          <section class="summary">
            <h3>{text.versions.changes(version.name)}</h3>
            <p class="written" dir="auto">
              {version.summary}
            </p>
          </section>
        )}
        {tab === "marks" && canWalk.value && !walkOffered.value && waitingMarks.value.length > 0 && (
          <p class="pane-line">
            <KeyButton command={WALK_COMMANDS.begin} />
          </p>
        )}
        {tab === "marks" && markedElsewhere.value.length > 0 && (
          <p class="pane-line">{buildWords.stayed(markedElsewhere.value)}</p>
        )}
        {shownVersion.value && <Pane />}
      </div>
      {tab === "marks" && <Exchange />}
      {baseVersion.value && <SendBox version={baseVersion.value} />}
    </aside>
  );
}
