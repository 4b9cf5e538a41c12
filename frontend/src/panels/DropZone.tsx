import { Upload } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { report } from "../state/alert";
import { droppedFiles } from "../state/dropped";
import { publish } from "../state/publishing";

/** The whole window takes files. With a `refusal` it still catches them, or the browser would leave the page for one. */
export function DropZone({ prompt, refusal }: { prompt: string; refusal?: string }) {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const stop = new AbortController();
    const on = (type: "dragover" | "dragleave" | "drop", handle: (files: DataTransfer, event: DragEvent) => void) => {
      const listener = (event: DragEvent) => {
        if (
          !event.dataTransfer?.types.includes("Files") ||
          (event.target instanceof HTMLInputElement && event.target.type === "file")
        )
          return;
        event.preventDefault();
        handle(event.dataTransfer, event);
      };
      addEventListener(type, listener, { signal: stop.signal });
    };
    on("dragover", () => setOver(true));
    on("dragleave", (_, event) => setOver(event.relatedTarget !== null));
    on("drop", (files) => {
      setOver(false);
      if (refusal) report(refusal);
      else droppedFiles(files).then(publish, report);
    });
    return () => stop.abort();
  }, [refusal]);

  if (!over) return null;
  return (
    <div class="drop-zone">
      <Upload aria-hidden="true" />
      {refusal ?? prompt}
    </div>
  );
}
