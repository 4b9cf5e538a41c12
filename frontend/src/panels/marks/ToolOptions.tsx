import { words } from "../../text/pointing";
import type { Option, Tool } from "../../tools/tool";

function Control({ option }: { option: Option }) {
  if (option.type === "slider") {
    const { label, value, min, max, unit } = option;
    return (
      <label class="tool-slider">
        {label}
        <input
          type="range"
          {...{ value, min, max }}
          onInput={(event) => option.set(event.currentTarget.valueAsNumber)}
        />
        <span aria-hidden="true">{`${value}${unit}`}</span>
      </label>
    );
  }
  return (
    <div role="group" aria-label={option.label}>
      {option.choices.map((each) => (
        <button
          key={each.value}
          type="button"
          class="quiet-button"
          aria-pressed={each.value === option.value}
          onClick={() => each.choose()}
        >
          {each.label}
        </button>
      ))}
    </div>
  );
}

export function ToolOptions({ tool }: { tool: Tool }) {
  const options = tool.options?.();
  if (!options) return null;
  return (
    <div class="tool-options" role="group" aria-label={words.options(tool.label)}>
      {options.map((option) => (
        <Control key={option.label} option={option} />
      ))}
    </div>
  );
}
