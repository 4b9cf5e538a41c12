// What `watch` and previews say over the model.

import { CircleAlert, FlaskConical, Hourglass } from "lucide-preact";
import type { Problem } from "../../api/messages";
import { baseVersion, proposal, shownVersion } from "../../state/project";
import { showVersion } from "../../state/versions";
import { watcher } from "../../state/watching";
import { text } from "../../text";
import { placeInCode, writeValue } from "../../text/parameters";
import { sourceWords as words } from "../../text/source";
import { Banner } from "../banners";
import "../../styles/source.css";

const MOST_ERRORS = 4;

function Failure({ title, problem: { message, diagnostics } }: { title: string; problem: Problem }) {
  const errors = diagnostics?.filter(({ severity }) => severity === "error") ?? [];
  return (
    <div class="banner build-failure" role="alert">
      <CircleAlert aria-hidden="true" />
      <div tabIndex={0}>
        <strong>{title}</strong>
        {errors.slice(0, MOST_ERRORS).map((error, index) => (
          <code key={index} class="written">
            {error.file && <span class="error">{placeInCode(error.file, error.line)} </span>}
            {error.message}
          </code>
        ))}
        {errors.length > MOST_ERRORS && <span class="muted">{words.moreErrors(errors.length - MOST_ERRORS)}</span>}
        {!errors.length && <span class="written">{message}</span>}
      </div>
    </div>
  );
}

function PreviewBanner() {
  const [shown = "", base = "", own] = [shownVersion.value, baseVersion.value, proposal.value];
  const preview = own?.preview;
  if (shown !== base) {
    const values = Object.entries(own?.values ?? {}).map(([name, value]) => `${name} = ${writeValue(value)}`);
    return (
      <div class="previewing">
        <Banner
          icon={FlaskConical}
          message={preview === shown ? words.preview.yours(base, values) : words.preview.other(base)}
          action={{ label: words.preview.back(base), run: () => showVersion(base) }}
        />
      </div>
    );
  }
  if (!preview) return null;
  return (
    <Banner
      icon={FlaskConical}
      message={words.preview.ready}
      action={{ label: text.versions.show(words.preview.name), run: () => showVersion(preview) }}
    />
  );
}

export function BuildBanners() {
  const [watching, own] = [watcher.value, proposal.value];
  return (
    <>
      {watching?.error && <Failure title={words.saveFailed} problem={watching.error} />}
      {own?.error && <Failure title={words.preview.failed} problem={own.error} />}
      <PreviewBanner />
      {own?.status === "building" && <Banner icon={Hourglass} message={words.preview.building} />}
    </>
  );
}
