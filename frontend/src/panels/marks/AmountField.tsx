import { useId, useState } from "preact/hooks";
import { failedSaves } from "../../state/editing";

interface Props {
  label: string;
  value: string;
  /** What a bare number is in. */
  unit: string;
  placeholder?: string;
  fault?: string;
  onInput: (value: string) => void;
}

/** Half-typed text is seldom readable, so a fault is told only once the person has left the field or tried to save. */
export function AmountField({ label, value, unit, placeholder, fault, onInput }: Props) {
  const errorId = useId();
  const [left, setLeft] = useState(false);
  const told = (left && value) || failedSaves.value ? fault : undefined;
  return (
    <>
      <span class="amount">
        <input
          type="text"
          autocomplete="off"
          spellcheck={false}
          aria-label={label}
          aria-invalid={told !== undefined}
          aria-describedby={told && errorId}
          {...{ value, placeholder }}
          onInput={(event) => onInput(event.currentTarget.value)}
          onFocus={(event) => event.currentTarget.select()}
          onBlur={() => setLeft(true)}
        />
        {/^[\d\s.,/±+-]*$/.test(value) && <span aria-hidden="true">{unit}</span>}
      </span>
      {told && (
        <p id={errorId} class="error" role="alert">
          {told}
        </p>
      )}
    </>
  );
}
