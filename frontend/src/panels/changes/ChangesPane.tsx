import type { Comparison } from "../../api/findings";
import { camera } from "../../state/camera";
import { entriesOf, type Entry, type RegionEntry } from "../../state/changes";
import { against, comparison, deviationMap } from "../../state/comparing";
import { selectPart } from "../../state/parts";
import { pointOut, spotlight } from "../../state/places";
import { versionWords as words } from "../../text/versions";
import { Explanation } from "../Explanation";
import { MarkButton, PlaceRow } from "../PlaceRow";
import { Progress } from "../Progress";
import { Result } from "../Result";
import { SourceChanges } from "../source/SourceChanges";
import { Figures } from "./Figures";
import { Settings } from "./Settings";

function look({ site, partId }: Entry): void {
  if (site) {
    pointOut(site);
  } else if (partId !== undefined) {
    spotlight.value = undefined;
    selectPart(partId);
    camera.value?.fitSelection();
  }
}

function Asked({ entry: { id, site, note, marks } }: { entry: RegionEntry }) {
  if (!marks.length) return <MarkButton site={site} note={note} label={words.markAt(id)} />;
  return (
    <span class="asked-by">
      {marks.map((label) => (
        <span key={label} class="badge" data-state="sent">
          {label}
        </span>
      ))}
    </span>
  );
}

function Listed({ title, entries, flagged }: { title: string; entries: (Entry | RegionEntry)[]; flagged?: boolean }) {
  if (!entries.length) return null;
  return (
    <section class="change-list">
      <h3>{flagged ? <Result result="warn">{title}</Result> : title}</h3>
      <ul aria-label={title}>
        {entries.map((entry) => (
          <li key={entry.id}>
            <PlaceRow
              id={entry.id}
              lookLabel={words.look(entry.id)}
              look={() => look(entry)}
              action={"marks" in entry && <Asked entry={entry} />}
            >
              <p class="written">{entry.title}</p>
              <p class="fact muted">{entry.detail}</p>
            </PlaceRow>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Differences({ answer }: { answer: Comparison }) {
  const { regions, parts, features } = entriesOf(answer);
  const others = regions.filter((entry) => !entry.unrequested);
  return (
    <>
      {answer.note && <p class="pane-line muted">{answer.note}</p>}
      {!regions.length && !features.length && !parts.length && <p class="pane-line">{words.same(answer.against)}</p>}
      <Listed title={words.unrequested} entries={regions.filter((entry) => entry.unrequested)} flagged />
      <Listed title={words.requested} entries={others.filter((entry) => entry.marks.length)} />
      <Listed title={words.regions} entries={others.filter((entry) => !entry.marks.length)} />
      <Listed title={words.features} entries={features} />
      <Listed title={words.parts} entries={parts} />
      {answer.more && <p class="pane-line muted">{words.leftOut}</p>}
      <Figures answer={answer} />
    </>
  );
}

export function ChangesPane() {
  if (against.value === undefined) return <Explanation title={words.alone} detail={words.aloneDetail} />;
  const answer = comparison.answer.value;
  return (
    <>
      <Settings />
      <SourceChanges />
      <Progress of={comparison} doing={words.comparing} />
      {answer && <Progress of={deviationMap} doing={words.comparing} />}
      {answer && <Differences answer={answer} />}
    </>
  );
}
