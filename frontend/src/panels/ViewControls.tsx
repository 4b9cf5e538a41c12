import { ArrowLeftRight, MoveHorizontal, X } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { formatNumber, parseLength, unitName } from "../state/lengths";
import { scene } from "../state/scene";
import { cutAlong, flipSection, moveSection, ruler, sectionHandle, wantedFace } from "../state/section";
import { explode, explodeOpen, section } from "../state/view";
import { text } from "../text";
import { IconButton } from "./buttons";

const words = text.section;
const SLIDER_STEPS = 200;
const MOST_EXPLOSION = 3;

function Offset({ offset }: { offset: number }) {
  const units = scene.value?.stage_units ?? "unspecified";
  const [draft, setDraft] = useState<string>();
  const reading = draft === undefined ? undefined : parseLength(draft, units);
  const typed = typeof reading === "number" ? reading : undefined;
  const fault = typeof reading === "object" ? reading.fault : undefined;
  const apply = () => {
    if (typed === undefined) return;
    moveSection(typed);
    setDraft(undefined);
  };
  return (
    <label class="offset">
      <input
        aria-label={words.offset}
        aria-invalid={fault !== undefined}
        title={fault}
        value={draft ?? formatNumber(offset, units)}
        onInput={(event) => setDraft(event.currentTarget.value)}
        onFocus={(event) => event.currentTarget.select()}
        onKeyDown={(event) => event.key === "Enter" && apply()}
        onBlur={() => {
          apply();
          setDraft(undefined);
        }}
      />
      {unitName(units)}
    </label>
  );
}

function SectionBar() {
  if (!ruler.value) return null;
  const { axis, offset, least, most } = ruler.value;
  const choice = (name: string, pressed: boolean, choose: () => void) => (
    <button key={name} type="button" class="quiet-button" aria-pressed={pressed} onClick={choose}>
      {name}
    </button>
  );
  return (
    <div class="view-bar" role="group" aria-label={text.commands.section}>
      <strong>{text.commands.section}</strong>
      {text.model.axisNames.map((name, index) => choice(name, axis === index, () => cutAlong(index)))}
      {choice(words.face, axis < 0, () => (wantedFace.value = "section"))}
      <input
        type="range"
        aria-label={words.position}
        max={SLIDER_STEPS}
        value={((offset - least) / (most - least)) * SLIDER_STEPS}
        onInput={(event) => moveSection(least + ((most - least) * event.currentTarget.valueAsNumber) / SLIDER_STEPS)}
      />
      <Offset offset={offset} />
      <IconButton icon={ArrowLeftRight} label={text.commands.flip} onClick={flipSection} />
      <IconButton icon={X} label={words.end} onClick={() => (section.value = undefined)} />
    </div>
  );
}

function ExplodeBar() {
  if (!explodeOpen.value && !explode.value) return null;
  const set = (amount: number, open: boolean) => {
    explodeOpen.value = open;
    explode.value = amount;
  };
  return (
    <div class="view-bar" role="group" aria-label={text.commands.explode}>
      <strong>{text.commands.explode}</strong>
      <input
        type="range"
        aria-label={words.spread}
        max={MOST_EXPLOSION}
        step={0.02}
        value={explode.value}
        onInput={(event) => set(event.currentTarget.valueAsNumber, true)}
      />
      <IconButton icon={X} label={words.assemble} onClick={() => set(0, false)} />
    </div>
  );
}

export function ViewControls() {
  return (
    <>
      <SectionBar />
      <ExplodeBar />
      {wantedFace.value && (
        <div class="view-bar" role="status">
          <span>{words.choose[wantedFace.value]}</span>
          <IconButton icon={X} label={text.cancel} onClick={() => (wantedFace.value = undefined)} />
        </div>
      )}
    </>
  );
}

/** For a pointer only: the keyboard has the slider. */
export function SectionHandle() {
  const drag = useRef<(event: PointerEvent) => void>(undefined);
  if (!sectionHandle.value || !ruler.value) return null;
  const [{ x, y, dx, dy }, { offset, least, most }] = [sectionHandle.value, ruler.value];
  const grab = (start: PointerEvent) => {
    (start.currentTarget as Element).setPointerCapture(start.pointerId);
    drag.current = ({ clientX, clientY }) => {
      const moved = ((clientX - start.clientX) * dx + (clientY - start.clientY) * dy) / (dx * dx + dy * dy);
      moveSection(Math.max(least, Math.min(most, offset + moved)));
    };
  };
  return (
    <div
      class="section-handle"
      title={words.drag}
      style={{ left: `${x}px`, top: `${y}px`, rotate: `${Math.atan2(dy, dx)}rad` }}
      onPointerDown={grab}
      onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && drag.current?.(event)}
    >
      <MoveHorizontal aria-hidden="true" />
    </div>
  );
}
