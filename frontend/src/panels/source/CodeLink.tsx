import { showCode } from "../../state/source";
import { placeInCode } from "../../text/parameters";

/** A link, because a button named after a file could answer to the name of a tool. */
export function CodeLink({ path, line }: { path: string; line?: number | null }) {
  const follow = (event: Event) => {
    event.preventDefault();
    showCode(path, line);
  };
  return (
    <a href="#" onClick={follow}>
      {placeInCode(path, line)}
    </a>
  );
}
