import { X } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { keyName } from "../commands/command";
import { COMMANDS } from "../commands/table";
import { helpOpen } from "../state/preferences";
import { text } from "../text";
import { IconButton } from "./buttons";

function Group({ title, rows }: { title: string; rows: readonly (readonly [string, string])[] }) {
  return (
    <section>
      <h3>{title}</h3>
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
    </section>
  );
}

export function Help() {
  const dialog = useRef<HTMLDialogElement>(null);
  const open = helpOpen.value;
  useEffect(() => dialog.current?.showModal(), [open]);
  if (!open) return null;

  const close = () => dialog.current?.close();
  return (
    <dialog
      ref={dialog}
      class="help"
      aria-label={text.help.title}
      onClose={() => (helpOpen.value = false)}
      onClick={(event) => event.target === dialog.current && close()}
    >
      <div class="panel-head">
        <h2>{text.help.title}</h2>
        <IconButton icon={X} label={text.close} onClick={close} />
      </div>
      <div class="help-groups">
        <Group title={text.help.pointer} rows={text.help.gestures} />
        {Object.entries(text.help.groups).map(([group, title]) => (
          <Group
            key={group}
            title={title}
            rows={COMMANDS.filter((command) => command.group === group).map((command) => [
              command.label,
              keyName(command),
            ])}
          />
        ))}
        <a href={`${import.meta.env.BASE_URL}licenses.txt`} target="_blank">
          {text.help.licences}
        </a>
      </div>
    </dialog>
  );
}
