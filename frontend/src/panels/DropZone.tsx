import { Upload } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { report } from "../state/alert";
import { droppedFiles } from "../state/dropped";
import { publish } from "../state/publishing";

/** The whole window takes files. */
export function DropZone({ prompt }: { prompt: string }) {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const stop = new AbortController();
    const on = (type: "dragover" | "dragleave" | "drop", handle: (files: DataTransfer, event: DragEvent) => void) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        handle(event.dataTransfer, event);
      };
      addEventListener(type, listener, { signal: stop.signal });
    };
    on("dragover", () => setOver(true));
    on("dragleave", (_, event) => setOver(event.relatedTarget !== null));
    on("drop", (files) => {
      setOver(false);
      droppedFiles(files).then(publish, report);
    });
    return () => stop.abort();
  }, []);

  if (!over) return null;
  return (
    <div class="drop-zone">
      <Upload aria-hidden="true" />
      {prompt}
    </div>
  );
}
