import { Box } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { callPages } from "../api/client";
import { messageOf } from "../api/failure";
import type { ProjectBrief } from "../api/messages";
import { projectPath } from "../api/page";
import { API_ROOT } from "../api/routes";
import { publishCommand, themeCommand } from "../commands/page";
import { caller } from "../state/caller";
import { access, persistently } from "../state/connection";
import { openDialog } from "../state/dialogs";
import { searchWords } from "../state/searching";
import { text } from "../text";
import { Alerts } from "./banners";
import { CommandButton } from "./buttons";
import { Closed } from "./Closed";
import { Dialogs } from "./Dialogs";
import { DropZone } from "./DropZone";
import { Explanation } from "./Explanation";
import { formatAge, formatMoment } from "./format";
import { onDemand } from "./onDemand";
import { SearchBox } from "./SearchBox";
import { Logo, MoreMenu } from "./TopBar";

const words = text.projects;
const Hits = onDemand(async () => (await import("./team/Hits")).Hits);

function Thumbnail({ project, version }: { project: string; version?: string | null }) {
  const [failed, setFailed] = useState(false);
  if (!version || failed) {
    return (
      <span class="thumbnail">
        <Box aria-hidden="true" />
      </span>
    );
  }
  const address = `${API_ROOT}/projects/${encodeURIComponent(project)}/thumbnail?version=${encodeURIComponent(version)}`;
  return <img class="thumbnail" src={address} alt="" loading="lazy" onError={() => setFailed(true)} />;
}

function Table({ projects }: { projects: ProjectBrief[] }) {
  return (
    <table>
      <thead>
        <tr>
          {[words.name, words.version, words.agent, words.marks, words.changed].map((title) => (
            <th key={title}>{title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {projects.map(({ name, title, active, agent_name, open_marks, unread, changed }) => (
          <tr key={name}>
            <td>
              <div class="project-name">
                <Thumbnail project={name} version={active} />
                <a href={projectPath(name)}>{title}</a>
                {unread > 0 && <span class="tag">{words.unread(unread)}</span>}
              </div>
            </td>
            <td>{active}</td>
            <td>{agent_name}</td>
            <td>{open_marks}</td>
            <td title={formatMoment(changed)}>{formatAge(changed)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

async function listed(archived: boolean): Promise<ProjectBrief[]> {
  const pages = await persistently(() => callPages("projects", { archived }));
  return pages.flatMap((page) => page.projects);
}

export function ProjectList() {
  const [projects, setProjects] = useState<ProjectBrief[]>();
  const [archived, setArchived] = useState<ProjectBrief[]>([]);
  const [failure, setFailure] = useState<string>();
  const load = () => {
    setFailure(undefined);
    Promise.all([listed(false).then(setProjects), listed(true).then(setArchived)]).catch((error: unknown) =>
      setFailure(messageOf(error)),
    );
  };
  useEffect(() => {
    load();
    addEventListener("focus", load);
    return () => removeEventListener("focus", load);
    // A dialog that closes may have imported a project.
  }, [openDialog.value]);
  if (access.value !== "granted") return <Closed />;
  const isGuest = caller.answer.value?.guest;
  const searching = searchWords.value !== "";

  return (
    <>
      <header class="top-bar">
        <span class="icon-button">
          <Logo />
        </span>
        <strong>{text.product}</strong>
        <div class="top-commands">
          <CommandButton command={themeCommand} />
          <MoreMenu />
        </div>
      </header>
      <main class="project-list">
        <div class="list-head">
          <h1>{words.title}</h1>
          {(projects?.length ?? 0) + archived.length > 0 && <SearchBox />}
          {!isGuest && <CommandButton command={publishCommand} labelled />}
        </div>
        <Alerts />
        {!projects && !failure && <span class="spinner" role="status" aria-label={text.loading} />}
        {!projects && failure && (
          <Explanation title={text.connection.failed} detail={failure}>
            <button type="button" class="button" onClick={load}>
              {text.retry}
            </button>
          </Explanation>
        )}
        {projects?.length === 0 && !searching && !isGuest && (
          <Explanation title={archived.length ? words.onlyArchived : words.empty} detail={words.emptyDetail}>
            <code>{words.emptyCommand}</code>
          </Explanation>
        )}
        {searching && <Hits />}
        {!searching && projects && projects.length > 0 && <Table projects={projects} />}
        {!searching && projects?.length === 0 && isGuest && (
          <Explanation title={words.empty} detail={words.emptyToGuest} />
        )}
        {!searching && archived.length > 0 && (
          <details>
            <summary>{words.archived(archived.length)}</summary>
            <Table projects={archived} />
          </details>
        )}
      </main>
      <Dialogs />
      <DropZone prompt={text.publish.dropProject} refusal={isGuest ? text.publish.notAsGuest : undefined} />
    </>
  );
}
