import { signal } from "@preact/signals";
import { call, newKey } from "../api/client";
import { Refusal } from "../api/failure";
import type { Job } from "../api/messages";
import { project, projectPath } from "../api/page";
import type { Answer } from "../api/routes";
import { upload } from "../api/upload";
import { text } from "../text";
import { alert, report } from "./alert";
import { persistently } from "./connection";
import type { NamedFile } from "./dropped";

const PROGRESS_SECONDS = 1;

interface Progress {
  step: string;
  /** From 0 to 1, where it is known. */
  share?: number;
  cancel: () => void;
}

export const publishing = signal<Progress | undefined>(undefined);

type Tell = (step: string, share?: number) => void;

async function uploadAll(files: NamedFile[], tell: Tell, abort: AbortSignal): Promise<string[]> {
  const total = files.reduce((bytes, { file }) => bytes + file.size, 1);
  const ids: string[] = [];
  let done = 0;
  for (const { name, file } of files) {
    const progress = (sent: number) => tell(text.publish.uploading(name), (done + sent) / total);
    progress(0);
    ids.push((await upload(name, file, progress, abort)).id);
    done += file.size;
  }
  return ids;
}

async function follow(started: Job, tell: Tell, abort: AbortSignal): Promise<Answer<"open">> {
  const cancel = () => void call("cancel", { job: started.id }).catch(report);
  if (abort.aborted) cancel();
  abort.addEventListener("abort", cancel);
  let job = started;
  while (job.status === "running") {
    tell(job.progress ?? text.publish.importing);
    ({ job } = await persistently(() => call("job", { job: started.id, timeout: PROGRESS_SECONDS }), abort));
  }
  if (job.error) throw new Refusal(job.error);
  return job.answer as Answer<"open">;
}

async function publishAs(files: NamedFile[], tell: Tell, abort: AbortSignal): Promise<Answer<"open">> {
  const { suffixes } = await call("inspect", {});
  const isModel = ({ name }: NamedFile) => suffixes.some((suffix) => name.toLowerCase().endsWith(suffix));
  // The server can tell what a lone file is from its bytes, and which export to make if it cannot read it.
  const models = files.length === 1 ? files : files.filter(isModel);
  if (!models[0]) throw new Error(text.publish.noModel(suffixes));

  const ids = await uploadAll([...models, ...files.filter((file) => !models.includes(file))], tell, abort);
  abort.throwIfAborted();
  const input = {
    project: project || models[0].file.name.replace(/\.[^.]*$/, ""),
    file: ids.slice(0, models.length),
    sidecars: ids.slice(models.length),
  };
  const options = { key: newKey(), headers: { Prefer: "respond-async" } };
  const answer = (await persistently(() => call("open", input, options), abort)) as Answer<"open"> | { job: Job };
  return "job" in answer ? follow(answer.job, tell, abort) : answer;
}

/** As the project's next version or, on the project list, under the name of the first model. */
export function publish(files: NamedFile[]): void {
  if (!files.length) return;
  if (publishing.peek()) {
    report(text.publish.busy);
    return;
  }
  const stop = new AbortController();
  const tell: Tell = (step, share) => (publishing.value = { step, share, cancel: () => stop.abort() });
  alert.value = undefined;
  tell(text.loading);
  publishAs(files, tell, stop.signal)
    .then((answer) => {
      if (!project) location.assign(projectPath(answer.project));
      else if (answer.reused) report(answer.notices.map((notice) => notice.message).join(" "));
    })
    .catch((error: unknown) => {
      if (!stop.signal.aborted) report(error);
    })
    .finally(() => (publishing.value = undefined));
}
