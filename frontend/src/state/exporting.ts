import { onThisHost, project } from "../api/page";
import { report } from "./alert";
import { camera } from "./camera";
import { shownVersion } from "./project";

function save(url: string, name: string): void {
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
}

export function saveDownload({ url, name }: { url: string; name: string }): void {
  save(onThisHost(url), name);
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
