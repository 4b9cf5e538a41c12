import { RefreshCw } from "lucide-preact";
import type { CheckResult, Report } from "../../api/findings";
import {
  checkMap,
  chosenMap,
  chosenProfile,
  fullMode,
  gate,
  profiles,
  report,
  runOnEveryPublish,
} from "../../state/checks";
import { maySetGate } from "../../state/rights";
import { checkWords as words } from "../../text/checks";
import { IconButton } from "../buttons";
import { Choice } from "../Choice";
import { Progress } from "../Progress";
import { Result } from "../Result";
import { BedFaces } from "./BedFaces";
import { Finding } from "./Finding";

function Settings() {
  const listed = profiles.answer.value ?? [];
  const name = chosenProfile.value ?? report.answer.value?.profile ?? gate.answer.value?.profile ?? "";
  const prints = Object.keys(listed.find((profile) => profile.name === name)?.levels ?? {}).some((id) =>
    id.startsWith("PRN"),
  );
  return (
    <div class="settings">
      <div class="field">
        <label for="profile">{words.profile}</label>
        <select id="profile" value={name} onChange={(event) => (chosenProfile.value = event.currentTarget.value)}>
          {listed.map((profile) => (
            <option key={profile.name}>{profile.name}</option>
          ))}
        </select>
        <IconButton icon={RefreshCw} label={words.run} onClick={report.renew} />
      </div>
      <div class="field">
        <span />
        <div>
          {maySetGate.value && (
            <label class="check">
              <input
                key={name}
                type="checkbox"
                disabled={!name}
                checked={gate.answer.value?.profile === name}
                onChange={(event) => runOnEveryPublish(event.currentTarget.checked ? name : undefined)}
              />
              {words.everyPublish}
            </label>
          )}
          <label class="check">
            <input type="checkbox" checked={fullMode.value} onChange={() => (fullMode.value = !fullMode.value)} />
            {words.full}
          </label>
        </div>
      </div>
      {prints && maySetGate.value && <BedFaces />}
      <div class="field">
        <span>{words.map}</span>
        <Choice
          label={words.map}
          options={words.maps}
          chosen={chosenMap.value}
          choose={(map) => (chosenMap.value = map)}
        />
      </div>
    </div>
  );
}

function Listed({ title, checks, fresh }: { title: string; checks: CheckResult[]; fresh?: string[] }) {
  return (
    <ul aria-label={title}>
      {checks.map((check) => (
        <Finding key={check.id} check={check} fresh={fresh?.includes(check.id)} />
      ))}
    </ul>
  );
}

function Findings({ answer: { verdict, since, checks } }: { answer: Report }) {
  const having = (status: CheckResult["status"]) => checks.filter((check) => check.status === status);
  const mended = checks.filter(({ id }) => since?.mended.includes(id));
  // A check that could not finish holds the verdict back, so it is listed with the faults.
  const faults = [...having("fail"), ...having("warn"), ...checks.filter((check) => check.unfinished)];
  return (
    <div aria-busy={report.busy.value}>
      <p class="verdict" role="status">
        <Result result={verdict}>
          <strong>{words.verdicts[verdict]}</strong>
        </Result>
        {since && <span class="muted">{words.tally(since.new.length, since.mended.length, since.version)}</span>}
      </p>
      {faults.length > 0 && <Listed title={words.findings} checks={faults} fresh={since?.new} />}
      {since && mended.length > 0 && (
        <section>
          <h3>{words.mended(since.version)}</h3>
          <Listed title={words.mended(since.version)} checks={mended} />
        </section>
      )}
      {(["info", "skip", "pass"] as const).map((status) => {
        const rest = having(status).filter((check) => !faults.includes(check) && !mended.includes(check));
        return (
          rest.length > 0 && (
            <details key={status}>
              <summary>{words.rest(words.statuses[status], rest.length)}</summary>
              <Listed title={words.statuses[status]} checks={rest} />
            </details>
          )
        );
      })}
    </div>
  );
}

export function ChecksPane() {
  return (
    <>
      <Settings />
      <Progress of={gate} doing={words.running} />
      <Progress of={checkMap} doing={words.mapping} />
      <Progress of={report} doing={words.running} />
      {report.answer.value && <Findings answer={report.answer.value} />}
    </>
  );
}
