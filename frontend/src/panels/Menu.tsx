import { Check, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { keyName, type Command } from "../commands/command";

const GAP = 6;

interface MenuProps {
  icon: LucideIcon;
  label: string;
  side: "below" | "left";
  children: ComponentChildren;
}

/** The browser closes it on Esc and on a click elsewhere. Its rows exist only while it is open. */
export function Menu({ icon: Icon, label, side, children }: MenuProps) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const [corner, setCorner] = useState<{ top: number; right: number }>();
  const place = ({ newState }: ToggleEvent) => {
    const box = newState === "open" ? button.current?.getBoundingClientRect() : undefined;
    setCorner(
      box &&
        (side === "below"
          ? { top: box.bottom + GAP, right: GAP }
          : { top: box.top - 3, right: innerWidth - box.left + GAP }),
    );
  };
  return (
    <>
      <button ref={button} type="button" class="icon-button" aria-label={label} title={label} popoverTarget={id}>
        <Icon aria-hidden="true" />
      </button>
      <div
        id={id}
        class="menu"
        popover="auto"
        role="group"
        aria-label={label}
        style={corner && { "--top": `${corner.top}px`, "--right": `${corner.right}px` }}
        onBeforeToggle={place}
      >
        {corner && children}
      </div>
    </>
  );
}

export function closeMenuAround(event: Event): void {
  (event.currentTarget as Element).closest<HTMLElement>(".menu")?.hidePopover();
}

/** A switch leaves the menu open, so that its effect can be compared. */
export function MenuRow({ command }: { command: Command }) {
  const pressed = command.pressed?.();
  const Icon = pressed ? Check : command.icon;
  const run = (event: MouseEvent) => {
    if (pressed === undefined) closeMenuAround(event);
    command.run();
  };
  return (
    <button
      type="button"
      class="menu-row"
      aria-pressed={pressed}
      disabled={command.enabled?.() === false}
      onClick={run}
    >
      {Icon ? <Icon aria-hidden="true" /> : <span class="lucide" />}
      <span>{command.label}</span>
      <kbd aria-hidden="true">{keyName(command)}</kbd>
    </button>
  );
}
