import { signal } from "@preact/signals";
import { callToEnd } from "../api/client";
import { project } from "../api/page";
import type { Input } from "../api/routes";
import { report } from "./alert";
import { camera } from "./camera";
import { shownVersion } from "./project";

export const exportOpen = signal(false);

function save(url: string, name: string): void {
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
}

/** Settles with what the server has to say about the file, once its download has begun. */
export async function exportModel(format: Input<"export">["format"], partIds?: number[]): Promise<string[]> {
  const input = { project, version: shownVersion.peek(), format, parts: partIds?.map(String) };
  const { download, notices } = await callToEnd("export", input);
  // The server may know itself by another name than the one in the address bar.
  const { pathname, search } = new URL(download.url, location.href);
  save(pathname + search, download.name);
  return notices.map(({ message }) => message);
}

export function savePicture(): void {
  camera
    .peek()
    ?.picture()
    .then((picture) => {
      const url = URL.createObjectURL(picture);
      save(url, `${project}-${shownVersion.peek() ?? ""}.png`);
      // Safari reads it some time after the click.
      setTimeout(() => URL.revokeObjectURL(url), 60_000);
    })
    .catch(report);
}
