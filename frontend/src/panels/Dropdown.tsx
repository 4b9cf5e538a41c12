interface DropdownProps<Value extends string> {
  label: string;
  names: Record<Value, string>;
  value: Value;
  choose: (value: Value) => void;
}

export function Dropdown<Value extends string>({ label, names, value, choose }: DropdownProps<Value>) {
  return (
    <select aria-label={label} value={value} onChange={(event) => choose(event.currentTarget.value as Value)}>
      {Object.entries<string>(names).map(([option, name]) => (
        <option key={option} value={option}>
          {name}
        </option>
      ))}
    </select>
  );
}
