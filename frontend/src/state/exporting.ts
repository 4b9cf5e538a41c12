import { project } from "../api/page";
import { report } from "./alert";
import { camera } from "./camera";
import { shownVersion } from "./project";

function save(url: string, name: string): void {
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
}

export function saveDownload({ url, name }: { url: string; name: string }): void {
  // The server may know itself by another name than the one in the address bar.
  const { pathname, search } = new URL(url, location.href);
  save(pathname + search, name);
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
