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
import { hasSource, SIDE_TABS, sideTab, sourceOpen } from "../state/side-tab";
import { text } from "../text";
import { buildWords } from "../text/parameters";
import { IconButton } from "./buttons";
import { ModelFacts } from "./ModelFacts";
import { onDemand } from "./onDemand";
import { PartTree } from "./PartTree";
import { Tabs } from "./Tabs";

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

function Parts() {
  return (
    <>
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
    </>
  );
}

const SourcePane = onDemand(async () => (await import("./source/SourcePane")).SourcePane);

/** It also holds the source, for a version that has any. */
export function PartsPanel() {
  const tab = sourceOpen.value ? "source" : "parts";
  const amount = partCount.value ? partCount.value.toLocaleString("en") : "";
  const titles = {
    parts: (
      <>
        {text.parts.title} <span class="muted">{amount}</span>
      </>
    ),
    source: buildWords.source,
  };
  const labelling = hasSource.value && ({ role: "tabpanel", "aria-labelledby": `${tab}-tab` } as const);
  return (
    <aside
      class="panel parts-panel"
      data-tab={tab}
      aria-label={tab === "source" ? buildWords.source : text.parts.title}
    >
      {hasSource.value && <h2 class="unseen">{buildWords.sideTabs}</h2>}
      <div class="panel-head">
        {hasSource.value ? (
          <Tabs
            label={buildWords.sideTabs}
            pane="side-pane"
            tabs={SIDE_TABS}
            chosen={tab}
            choose={(chosen) => (sideTab.value = chosen)}
            title={(each) => titles[each]}
          />
        ) : (
          <>
            <h2>{text.parts.title}</h2>
            <span class="count">{amount}</span>
          </>
        )}
        {anyHidden.value && (
          <button type="button" class="quiet-button" onClick={showAllParts}>
            {text.parts.showAll}
          </button>
        )}
        <IconButton icon={X} label={text.close} onClick={() => showPanel("parts", false)} />
      </div>
      <div id="side-pane" class="side-pane" {...labelling}>
        {tab === "source" ? <SourcePane /> : <Parts />}
      </div>
    </aside>
  );
}
