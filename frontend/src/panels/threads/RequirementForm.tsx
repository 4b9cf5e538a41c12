import type { ListedMark } from "../../api/messages";
export function RequirementForm({ mark, close }: { mark: ListedMark; close: () => void }) {
  return <button onClick={close}>{mark.label}</button>;
}
