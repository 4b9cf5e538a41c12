interface Props<Value extends string> {
  label: string;
  options: Record<Value, string>;
  chosen: Value;
  choose: (value: Value) => void;
}

/** One of a few options, all in view. */
export function Choice<Value extends string>({ label, options, chosen, choose }: Props<Value>) {
  return (
    <div class="choice" role="group" aria-label={label}>
      {(Object.keys(options) as Value[]).map((option) => (
        <button
          key={option}
          type="button"
          class="quiet-button"
          aria-pressed={option === chosen}
          onClick={() => choose(option)}
        >
          {options[option]}
        </button>
      ))}
    </div>
  );
}
