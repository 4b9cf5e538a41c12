import { X } from "lucide-preact";
import { anyHidden, hasHelpers, helpersShown, partCount, showAllParts } from "../state/parts";
import { showPanel } from "../state/preferences";
import { text } from "../text";
import { IconButton } from "./buttons";
import { ModelFacts } from "./ModelFacts";
import { PartTree } from "./PartTree";

export function PartsPanel() {
  return (
    <aside class="panel parts-panel" aria-label={text.parts.title}>
      <div class="panel-head">
        <h2>{text.parts.title}</h2>
        <span class="count">{partCount.value ? partCount.value.toLocaleString("en") : ""}</span>
        {anyHidden.value && (
          <button type="button" class="quiet-button" onClick={showAllParts}>
            {text.parts.showAll}
          </button>
        )}
        <IconButton icon={X} label={text.close} onClick={() => showPanel("parts", false)} />
      </div>
      <PartTree />
      {hasHelpers.value && (
        <label class="check helpers">
          <input
            type="checkbox"
            checked={helpersShown.value}
            onChange={(event) => (helpersShown.value = event.currentTarget.checked)}
          />
          {text.parts.helpers}
        </label>
      )}
      <ModelFacts />
    </aside>
  );
}
