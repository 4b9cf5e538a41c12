// The control for one parameter's value, or for one entry of a vector.

import { useEffect, useId, useRef, useState } from "preact/hooks";
import type { Parameter, Value } from "../../api/messages";
import type { Fault } from "../../state/amounts";
import { parseParameter } from "../../state/parameters";
import { writeValue } from "../../text/parameters";
import { sourceWords as words } from "../../text/source";

/** A pause in typing proposes the value, so that Send is ready without leaving the field. */
const TYPING_PAUSE_MS = 700;

interface Props {
  parameter: Parameter;
  label: string;
  value: Value;
  set: (value: Value) => void;
}

function Typed({ parameter, label, value, set }: Props & { value: number | string }) {
  const errorId = useId();
  const [typed, setTyped] = useState<string>();
  const [fault, setFault] = useState<string>();
  const pause = useRef<number>(undefined);
  const latestSet = useRef(set);
  latestSet.current = set;
  const isNumber = typeof value === "number";
  const read = (text: string): Value | Fault => (isNumber ? parseParameter(text, parameter) : text);
  const forget = () => {
    clearTimeout(pause.current);
    setTyped(undefined);
    setFault(undefined);
  };
  // A value from elsewhere, such as a reset, takes the place of what was typed.
  useEffect(() => {
    if (typed !== undefined && read(typed) !== value) forget();
  }, [value]);

  const commit = (text: string, isDone: boolean) => {
    clearTimeout(pause.current);
    const outcome = read(text);
    if (typeof outcome === "object" && "fault" in outcome) {
      if (isDone) setFault(outcome.fault);
      return;
    }
    if (isDone) forget();
    latestSet.current(outcome);
  };
  const onKeyDown = ({ key, isComposing }: KeyboardEvent) => {
    if (key === "Enter" && !isComposing && typed !== undefined) commit(typed, true);
    if (key === "Escape") forget();
  };

  const { min, max, step, max_length } = parameter;
  return (
    <>
      {isNumber && min != null && max != null && !Array.isArray(parameter.value) && (
        <input
          type="range"
          aria-label={label}
          {...{ min, max }}
          step={step ?? ([min, max, parameter.value].every(Number.isInteger) ? 1 : "any")}
          value={Number(typed ?? value) || value}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onChange={(event) => commit(event.currentTarget.value, true)}
        />
      )}
      <input
        type="text"
        class={isNumber ? "number" : undefined}
        autocomplete="off"
        spellcheck={false}
        // A design's `note_size` must not answer to the name of the page's own text box.
        aria-label={/note/i.test(label) ? words.value : label}
        aria-description={label}
        aria-invalid={fault !== undefined}
        aria-errormessage={fault && errorId}
        maxLength={isNumber ? undefined : (max_length ?? undefined)}
        value={typed ?? value}
        onInput={({ currentTarget: { value: text } }) => {
          setTyped(text);
          setFault(undefined);
          clearTimeout(pause.current);
          pause.current = window.setTimeout(() => commit(text, false), TYPING_PAUSE_MS);
        }}
        onBlur={() => typed !== undefined && commit(typed, true)}
        onKeyDown={onKeyDown}
      />
      {fault && (
        <p id={errorId} class="error" role="alert">
          {fault}
        </p>
      )}
    </>
  );
}

function Chosen({ parameter: { choices, value: built }, label, value, set }: Props) {
  const offered = choices ?? [];
  const options = offered.some((choice) => writeValue(choice.value) === writeValue(built))
    ? offered
    : [{ value: built }, ...offered];
  return (
    <select
      aria-label={label}
      value={options.findIndex((choice) => writeValue(choice.value) === writeValue(value))}
      onChange={(event) => set(options[event.currentTarget.selectedIndex]?.value ?? built)}
    >
      {options.map((choice, index) => (
        <option key={index} value={index}>
          {choice.label ?? (typeof choice.value === "string" ? choice.value : writeValue(choice.value))}
        </option>
      ))}
    </select>
  );
}

export function ValueField(props: Props) {
  const { parameter, label, value, set } = props;
  if (parameter.choices?.length) return <Chosen {...props} />;
  if (typeof value === "boolean") {
    return <input type="checkbox" aria-label={label} checked={value} onChange={() => set(!value)} />;
  }
  if (!Array.isArray(value)) return <Typed {...props} value={value} />;
  return (
    <>
      {value.map((entry, index) => (
        <ValueField
          key={index}
          parameter={parameter}
          label={`${label}[${index}]`}
          value={entry as Value}
          set={(next) => set(value.with(index, next))}
        />
      ))}
    </>
  );
}
