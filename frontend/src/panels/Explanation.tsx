import type { ComponentChildren } from "preact";

interface Props {
  title: string;
  detail: string;
  children?: ComponentChildren;
}

/** Stands where something is empty or could not be shown. */
export function Explanation({ title, detail, children }: Props) {
  return (
    <div class="explanation">
      <h2>{title}</h2>
      <p>{detail}</p>
      {children}
    </div>
  );
}
