import type { Source } from "../../api/messages";
import { sourceView } from "../../state/side-tab";
import { showCode, shownSource, source } from "../../state/source";
import { sourceWords as words } from "../../text/source";
import { Choice } from "../Choice";
import { Progress } from "../Progress";
import { Code } from "./Code";
import { Output } from "./Output";
import { Parameters } from "./Parameters";
import "../../styles/source.css";

function Files({ source: { files, listing, against, same_shape } }: { source: Source }) {
  if (!listing) return null;
  const { path, text, edits } = listing;
  return (
    <>
      <div class="source-file">
        {/* Not a Dropdown, whose options would be reordered for a file that is named with a number. */}
        <select aria-label={words.file} value={path} onChange={(event) => showCode(event.currentTarget.value)}>
          {files.map((file) => (
            <option key={file.path} value={file.path}>
              {file.change ? `${file.path} (${words.fileChanges[file.change]})` : file.path}
            </option>
          ))}
        </select>
        {same_shape && against && <span class="tag">{words.sameShape(against)}</span>}
        {files.length > 1 && <span class="muted">{words.files(files.length)}</span>}
      </div>
      {text == null ? (
        <p class="pane-line muted">{words.notText}</p>
      ) : (
        <Code key={path} {...{ path, text, edits, against }} />
      )}
    </>
  );
}

const VIEWS = { code: Files, parameters: Parameters, output: Output };

export function SourcePane() {
  const shown = shownSource.value;
  if (!shown || source.failure.value) return <Progress of={source} doing={words.loading} />;
  const { parameters, program, diagnostics } = shown;
  const options = {
    code: words.views.code,
    ...(parameters && { parameters: words.views.parameters }),
    ...(program && { output: words.views.output(diagnostics?.length ?? 0) }),
  } as Record<keyof typeof VIEWS, string>;
  const chosen = sourceView.value in options ? sourceView.value : "code";
  const View = VIEWS[chosen];
  return (
    <>
      {program && <Choice label={words.title} {...{ options, chosen }} choose={(view) => (sourceView.value = view)} />}
      <View source={shown} />
    </>
  );
}
