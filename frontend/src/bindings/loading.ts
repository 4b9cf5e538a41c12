import { batch, effect, signal, untracked } from "@preact/signals";
import { call, download } from "../api/client";
import { messageOf } from "../api/failure";
import type { Scene } from "../api/messages";
import { project } from "../api/page";
import { report } from "../state/alert";
import { persistently } from "../state/connection";
import { outlineOf } from "../state/outline";
import { outline } from "../state/parts";
import { shownVersion } from "../state/project";
import { scene, sceneFailure, sceneRevision } from "../state/scene";
import { readDisplay, type Display } from "../viewer/display";
import { Model } from "../viewer/model";
import type { Viewer } from "../viewer/viewer";

/** What the viewer draws. It changes together with `scene`, and once more when finished display files come. */
export const model = signal<Model | undefined>(undefined);

export async function fetchDisplay(url: string, finished: boolean, abort: AbortSignal): Promise<Display> {
  const address = new URL(url, location.href);
  if (finished) address.searchParams.set("finished", "true");
  return readDisplay(await persistently(() => download(address.href, { signal: abort }), abort));
}

async function load(viewer: Viewer | undefined, version: string, abort: AbortSignal): Promise<void> {
  const answer: Scene = await persistently(() => call("scene", { project, version }), abort);
  const files = await Promise.all(
    answer.files.map(async (file) => ({ file, display: await fetchDisplay(file.url, false, abort) })),
  );

  const present = async (staged: typeof files, alongside?: () => void) => {
    const next = viewer && (await Model.create(staged, viewer, abort));
    if (abort.aborted) next?.dispose();
    abort.throwIfAborted();
    viewer?.show(next);
    batch(() => {
      model.value = next;
      alongside?.();
    });
    // Drawn at once, so that nobody can aim at one version and hit another.
    viewer?.draw();
  };

  await present(files, () => {
    scene.value = answer;
    outline.value = outlineOf(
      files.map(({ file, display: { manifest } }, index) => ({
        name: answer.version.model.files[index]?.name ?? "",
        file,
        manifest,
      })),
      answer.groups ?? [],
    );
  });

  if (!viewer || files.every(({ display }) => display.manifest.finished)) return;
  await model.peek()?.settled;
  const finishing = files.map(async ({ file, display }) => ({
    file,
    display: display.manifest.finished ? display : await fetchDisplay(file.url, true, abort),
  }));
  await present(await Promise.all(finishing));
}

/** Without a viewer the parts list and the model's figures are still loaded. */
export function bindLoading(viewer: Viewer | undefined): void {
  effect(() => {
    const [version] = [shownVersion.value, sceneRevision.value];
    if (version === undefined) return;
    const stop = new AbortController();
    sceneFailure.value = undefined;
    untracked(() => load(viewer, version, stop.signal)).catch((error: unknown) => {
      if (stop.signal.aborted) return;
      if (scene.peek()?.version.name === version) report(error);
      else sceneFailure.value = messageOf(error);
    });
    return () => stop.abort();
  });
}
