import { useState } from "preact/hooks";
import {
  against,
  bestFit,
  chosenAgainst,
  chosenView,
  otherVersions,
  parentVersion,
  tolerance,
} from "../../state/comparing";
import { displayScale, parseLength, unitName } from "../../state/lengths";
import { scene } from "../../state/scene";
import { versionWords as words } from "../../text/versions";
import { Choice } from "../Choice";

function Fit() {
  const units = scene.value?.version.model.units ?? "unspecified";
  const [fault, setFault] = useState<string>();
  const take = (typed: string) => {
    const length = typed.trim() ? parseLength(typed, units) : undefined;
    if (typeof length === "object") setFault(length.fault);
    else if (length !== undefined && length <= 0) setFault(words.notATolerance);
    else {
      setFault(undefined);
      tolerance.value = length;
    }
  };
  const shown = tolerance.value && String(Number((tolerance.value * displayScale(units)).toPrecision(6)));
  return (
    <>
      <div class="field">
        <label for="tolerance">{words.tolerance}</label>
        <input
          key={unitName(units)}
          id="tolerance"
          type="text"
          inputMode="decimal"
          autocomplete="off"
          placeholder={words.automatic}
          defaultValue={shown || ""}
          aria-invalid={fault !== undefined}
          onChange={(event) => take(event.currentTarget.value)}
        />
        <span class="unit muted">{unitName(units)}</span>
        <label class="check">
          <input type="checkbox" checked={bestFit.value} onChange={() => (bestFit.value = !bestFit.value)} />
          {words.bestFit}
        </label>
      </div>
      {fault && (
        <p class="error" role="alert">
          {fault}
        </p>
      )}
    </>
  );
}

export function Settings() {
  return (
    <div class="settings">
      <Choice
        label={words.view}
        options={words.views}
        chosen={chosenView.value}
        choose={(view) => (chosenView.value = view)}
      />
      <div class="field">
        <label for="against">{words.against}</label>
        <select
          id="against"
          value={against.value}
          onChange={(event) => (chosenAgainst.value = event.currentTarget.value)}
        >
          {otherVersions.value.map((name) => (
            <option key={name} value={name}>
              {name === parentVersion.value ? words.parent(name) : name}
            </option>
          ))}
        </select>
      </div>
      <Fit />
    </div>
  );
}
