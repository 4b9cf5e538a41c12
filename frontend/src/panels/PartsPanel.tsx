import { Search, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import {
  anyHidden,
  hasHelpers,
  helpersShown,
  listedRows,
  partCount,
  partQuery,
  searchWanted,
  selectedKey,
  showAllParts,
} from "../state/parts";
import { showPanel } from "../state/preferences";
import { text } from "../text";
import { IconButton } from "./buttons";
import { ModelFacts } from "./ModelFacts";
import { PartTree } from "./PartTree";

/** Enter selects the first part found and the down arrow goes to the list. */
function PartSearch() {
  const input = useRef<HTMLInputElement>(null);
  const wanted = searchWanted.value;
  useLayoutEffect(() => {
    if (wanted) input.current?.focus();
    searchWanted.value = false;
  }, [wanted]);
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    selectedKey.value = listedRows.value.find((row) => row.partId !== undefined)?.key;
    input.current?.closest("aside")?.querySelector<HTMLElement>("[role=tree]")?.focus();
  };
  return (
    <label class="part-search">
      <Search aria-hidden="true" />
      <input
        ref={input}
        type="search"
        aria-label={text.parts.search}
        placeholder={text.parts.search}
        value={partQuery.value}
        onInput={(event) => (partQuery.value = event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
    </label>
  );
}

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
      {(partCount.value > 1 || partQuery.value) && <PartSearch />}
      {partQuery.value && !listedRows.value.length && <p class="no-match">{text.parts.noMatch}</p>}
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
