// The first version's display files begin to download before the viewer's script, which will want them, has run.

import { call, download } from "../api/client";
import { project } from "../api/page";

const downloads = new Map<string, Promise<ArrayBuffer | undefined>>();
let open = true;

/** A failure is left for the ordinary request to meet again, and to explain. */
export function beginDownloads(version: string | undefined): void {
  call("scene", { project, version }).then(
    ({ files }) => {
      for (const { url } of open ? files : []) {
        if (!downloads.has(url))
          downloads.set(
            url,
            download(url, {}).catch(() => undefined),
          );
      }
    },
    () => undefined,
  );
}

/** By address. Only the first caller gets any. */
export function takeDownloads(): Map<string, Promise<ArrayBuffer | undefined>> {
  const taken = new Map(downloads);
  downloads.clear();
  open = false;
  return taken;
}
