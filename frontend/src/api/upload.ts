import { writeHeaders } from "./client";
import { failureOf, Unreachable } from "./failure";
import type { Upload } from "./messages";
import { API_ROOT } from "./routes";

/** XMLHttpRequest, because `fetch` cannot report how much of a body has been sent. */
export function upload(
  name: string,
  file: Blob,
  onProgress: (sentBytes: number) => void,
  signal: AbortSignal,
): Promise<Upload> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open("POST", `${API_ROOT}/uploads?name=${encodeURIComponent(name)}`);
    for (const header of Object.entries({ ...writeHeaders(), "Content-Type": "application/octet-stream" })) {
      request.setRequestHeader(...header);
    }
    request.upload.onprogress = (event) => onProgress(event.loaded);
    request.onerror = request.onabort = () => reject(new Unreachable());
    request.onload = () => {
      if (request.status < 300) resolve((JSON.parse(request.responseText) as { upload: Upload }).upload);
      else reject(failureOf(request.status, request.responseText));
    };
    signal.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}
