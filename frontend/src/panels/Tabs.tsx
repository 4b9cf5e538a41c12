import type { ComponentChildren } from "preact";

interface Props<Tab extends string> {
  label: string;
  /** The id of the element that shows the chosen tab, and that names itself by `${tab}-tab`. */
  pane: string;
  tabs: readonly Tab[];
  chosen: Tab;
  choose: (tab: Tab) => void;
  title: (tab: Tab) => ComponentChildren;
}

export function Tabs<Tab extends string>({ label, pane, tabs, chosen, choose, title }: Props<Tab>) {
  const step = (event: KeyboardEvent) => {
    const index = tabs.indexOf(chosen);
    const wanted = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
    const tab = wanted === undefined ? undefined : tabs.at(wanted % tabs.length);
    if (!tab) return;
    event.preventDefault();
    choose(tab);
    document.getElementById(`${tab}-tab`)?.focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={step}>
      {tabs.map((tab) => (
        <button
          key={tab}
          id={`${tab}-tab`}
          type="button"
          role="tab"
          aria-selected={tab === chosen}
          aria-controls={pane}
          tabIndex={tab === chosen ? 0 : -1}
          onClick={() => choose(tab)}
        >
          {title(tab)}
        </button>
      ))}
    </div>
  );
}
