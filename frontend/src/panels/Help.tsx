import { isOffered, keyName } from "../commands/command";
import { COMMANDS } from "../commands/table";
import { MOUSE_SCHEMES, type DragAction, type MouseScheme } from "../mouse-schemes";
import { helpOpen, mouseScheme } from "../state/preferences";
import { text } from "../text";
import { Dropdown } from "./Dropdown";
import { Dialog } from "./Dialog";

const words = text.help;
type Rows = readonly (readonly [string, string])[];

function Keys({ rows }: { rows: Rows }) {
  return (
    <dl>
      {rows.map(([action, how]) => (
        <div key={action}>
          <dt>{action}</dt>
          <dd>
            <kbd>{how}</kbd>
          </dd>
        </div>
      ))}
    </dl>
  );
}

function gesturesOf({ drags, wheel }: MouseScheme): Rows {
  const ways = (action: DragAction) =>
    drags
      .filter((drag) => drag.action === action)
      .map(({ button, shift, control }) =>
        [control && words.control, shift && words.shift, words.drags[button]].filter(Boolean).join(" "),
      );
  return [
    [words.actions.orbit, ways("orbit").join(", ")],
    [words.actions.pan, wheel === "pan" ? words.scroll : ways("pan").join(", ")],
    [words.actions.zoom, [wheel === "pan" ? words.pinch : words.wheel, ...ways("zoom")].join(", ")],
  ];
}

export function Help() {
  return (
    <Dialog title={words.title} kind="help" closed={() => (helpOpen.value = false)}>
      <div class="help-groups">
        <section>
          <div class="help-mouse">
            <h3>{words.mouse}</h3>
            <Dropdown
              label={words.mouse}
              names={words.schemes}
              value={mouseScheme.value}
              choose={(name) => (mouseScheme.value = name)}
            />
          </div>
          <Keys rows={gesturesOf(MOUSE_SCHEMES[mouseScheme.value])} />
        </section>
        <section>
          <h3>{words.touch}</h3>
          <Keys rows={words.touchGestures} />
        </section>
        {Object.entries(words.groups).map(([group, title]) => {
          const commands = COMMANDS.filter((command) => command.group === group && isOffered(command));
          return (
            commands.length > 0 && (
              <section key={group}>
                <h3>{title}</h3>
                <Keys rows={commands.map((command) => [command.label, keyName(command)])} />
              </section>
            )
          );
        })}
        <a href={`${import.meta.env.BASE_URL}licenses.txt`} target="_blank">
          {words.licences}
        </a>
      </div>
    </Dialog>
  );
}
