import type { ModelFile } from "../api/messages";
import { mayChange } from "../state/rights";
import { declare, scene } from "../state/scene";
import { text } from "../text";
import { Dropdown } from "./Dropdown";
import { formatSize } from "./format";

function FileFacts({ measures, statesUnits }: { measures: ModelFile; statesUnits: boolean }) {
  const words = text.model;
  const { name: file, bounds, units, up, triangles } = measures;
  return (
    <div role="group" aria-label={file}>
      <h3 class="clipped" title={file}>
        {file}
      </h3>
      <p title={words.size}>{formatSize(bounds, units)}</p>
      <dl>
        <dt>{words.triangles}</dt>
        <dd>{triangles.toLocaleString("en")}</dd>
        <dt>{words.units}</dt>
        <dd>
          {statesUnits || !mayChange.value ? (
            words.unitNames[units]
          ) : (
            <Dropdown
              label={words.units}
              names={words.unitNames}
              value={units}
              choose={(units) => declare({ units, file })}
            />
          )}
        </dd>
        <dt>{words.up}</dt>
        <dd>
          {mayChange.value ? (
            <Dropdown label={words.up} names={words.axes} value={up} choose={(up) => declare({ up, file })} />
          ) : (
            words.axes[up]
          )}
        </dd>
      </dl>
    </div>
  );
}

export function ModelFacts() {
  if (!scene.value) return null;
  const { version, files } = scene.value;
  return (
    <section class="model-facts" aria-label={text.model.title}>
      {version.model.files.map((measures, index) => (
        <FileFacts key={index} measures={measures} statesUnits={files[index]?.states_units ?? false} />
      ))}
    </section>
  );
}
