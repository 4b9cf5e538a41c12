import { RotateCcw } from "lucide-preact";
import type { Parameter, Source, Value } from "../../api/messages";
import { submitting } from "../../state/outbox";
import { baseVersion, proposal } from "../../state/project";
import { propose, proposedCount, proposedValues } from "../../state/proposing";
import { mayChange } from "../../state/rights";
import { watcher } from "../../state/watching";
import { writeValue } from "../../text/parameters";
import { sourceWords as words } from "../../text/source";
import { IconButton } from "../buttons";
import { ValueField } from "./ValueField";

function ParameterRow({ parameter, before }: { parameter: Parameter; before?: string }) {
  const { name, value: built, description, min, max, step, max_length } = parameter;
  const proposed = new Map(Object.entries(proposedValues.value)).get(name);
  const set = (value: Value) => {
    const values = new Map(Object.entries(proposedValues.peek())).set(name, value);
    if (writeValue(value) === writeValue(built)) values.delete(name);
    propose(Object.fromEntries(values));
  };
  const facts = [
    proposed === undefined ? before : words.was(writeValue(built)),
    min != null && max != null && words.range(min, max),
    step != null && words.step(step),
    max_length != null && words.maxLength(max_length),
  ];
  return (
    <li class="parameter" data-proposed={proposed !== undefined}>
      <div>
        <code>{name}</code>
        {description && <p dir="auto">{description}</p>}
      </div>
      <div class="value">
        <ValueField parameter={parameter} label={name} value={proposed ?? built} set={set} />
        {facts.some(Boolean) && <p>{facts.filter(Boolean).join(" · ")}</p>}
      </div>
      {proposed !== undefined && <IconButton icon={RotateCcw} label={words.reset} onClick={() => set(built)} />}
    </li>
  );
}

function outlook(): string {
  const watched = watcher.value?.version;
  if (proposal.value?.status === "failed") return words.outlook.failed;
  if (watched === undefined) return words.outlook.unwatched;
  if (watcher.value?.status === "failed") return words.outlook.broken;
  return watched === baseVersion.value ? words.outlook.watched : words.outlook.movedOn(watched);
}

export function Parameters({ source: { version, parameters, value_changes, against } }: { source: Source }) {
  const groups = new Map<string, Parameter[]>();
  for (const each of parameters ?? []) groups.set(each.group ?? "", [...(groups.get(each.group ?? "") ?? []), each]);
  const earlier = new Map(
    value_changes?.flatMap(({ name, before }) =>
      before == null ? [] : [[name, words.earlier(writeValue(before), against ?? "")]],
    ),
  );
  // The values of a version that has just been left must not be proposed on the next.
  const locked = !mayChange.value || submitting.value || version !== baseVersion.value;
  return (
    <>
      <div class="source-body">
        <fieldset key={version} disabled={locked}>
          {[...groups].map(([group, members]) => (
            <section key={group}>
              {group && <h3 dir="auto">{group}</h3>}
              <ul>
                {members.map((parameter) => (
                  <ParameterRow key={parameter.name} parameter={parameter} before={earlier.get(parameter.name)} />
                ))}
              </ul>
            </section>
          ))}
        </fieldset>
      </div>
      {mayChange.value && (
        <div class="source-foot">
          <p role="status">{outlook()}</p>
          {proposedCount.value > 0 && (
            <button type="button" class="button small" disabled={locked} onClick={() => propose({})}>
              {words.resetAll}
            </button>
          )}
        </div>
      )}
    </>
  );
}
