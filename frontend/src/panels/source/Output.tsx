import type { Source } from "../../api/messages";
import { placeInCode } from "../../text/parameters";
import { sourceWords as words } from "../../text/source";
import { Result } from "../Result";
import { CodeLink } from "./CodeLink";

/** What the compiler said, and what it read that is not stored. */
export function Output({ source: { diagnostics, libraries, program, files } }: { source: Source }) {
  return (
    <div class="source-body output" tabIndex={0}>
      {program && <p class="pane-line muted">{words.builtWith(program, Boolean(diagnostics))}</p>}
      <ul aria-label={words.messages}>
        {diagnostics?.map(({ severity, file, line, message }, index) => (
          <li key={index}>
            <Result result={severity === "echo" ? "info" : "warn"} name={words.severities[severity]} />
            <code class="written">{message}</code>
            {file && (
              <span class="muted">
                {files.some(({ path }) => path === file) ? (
                  <CodeLink path={file} line={line} />
                ) : (
                  placeInCode(file, line)
                )}
              </span>
            )}
          </li>
        ))}
      </ul>
      {libraries && (
        <section>
          <h3>{words.libraries}</h3>
          <ul aria-label={words.libraries}>
            {libraries.map((library) => (
              <li key={library}>
                <code class="written">{library}</code>
              </li>
            ))}
          </ul>
        </section>
      )}
    </div>
  );
}
