import { sourceChanges } from "../../state/source";
import { valueChange } from "../../text/parameters";
import { sourceWords as words } from "../../text/source";
import { CodeLink } from "./CodeLink";
import "../../styles/source.css";

/** Beside the changes of shape: the changes of code that led to them. */
export function SourceChanges() {
  const { against, files = [], value_changes, same_shape } = sourceChanges.answer.value ?? {};
  if (!against) return null;
  const changed = files.flatMap(({ path, change }) => (change ? [{ path, change }] : []));
  return (
    <section class="source-changes">
      <h3>{words.title}</h3>
      <ul aria-label={words.changes}>
        {value_changes?.map(({ name, before, after }) => (
          <li key={name}>{valueChange(name, before, after)}</li>
        ))}
        {changed.map(({ path, change }) => (
          <li key={path}>
            <CodeLink path={path} /> <span class="muted">{words.fileChanges[change]}</span>
          </li>
        ))}
        {!value_changes && !changed.length && <li class="muted">{words.unedited(against)}</li>}
        {same_shape && changed.length > 0 && <li class="muted">{words.sameShape(against)}</li>}
      </ul>
    </section>
  );
}
