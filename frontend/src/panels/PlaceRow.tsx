import { LocateFixed } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { spotlight, type Beacon } from "../state/places";
import { makeMarkOf, markMadeOf } from "../state/quick-marks";
import { mayChange } from "../state/rights";
import { checkWords } from "../text/checks";
import { IconButton } from "./buttons";

interface PlaceRowProps {
  id: string;
  lookLabel: string;
  look: () => void;
  children: ComponentChildren;
  action?: ComponentChildren;
}

/** A click anywhere on it flies to its place. */
export function PlaceRow({ id, lookLabel, look, children, action }: PlaceRowProps) {
  const click = (event: Event) => {
    event.stopPropagation();
    if (!(event.target as Element).closest("button")) look();
  };
  return (
    <div class="place-row" data-selected={spotlight.value?.id === id} onClick={click}>
      <IconButton icon={LocateFixed} label={lookLabel} onClick={look} />
      <div class="place-text">{children}</div>
      {action}
    </div>
  );
}

export function MarkButton({ site, note, label }: { site: Beacon; note: string; label: string }) {
  const made = markMadeOf(site, note);
  if (!made && !mayChange.value) return null;
  // One element in both states, so that the focus stays on it.
  return (
    <button
      type="button"
      class={made ? "badge" : "button small"}
      aria-label={made ? checkWords.markedAs(made) : label}
      aria-disabled={Boolean(made)}
      onClick={() => void makeMarkOf(site, note)}
    >
      {made ?? checkWords.mark}
    </button>
  );
}
