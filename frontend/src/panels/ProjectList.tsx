import { useEffect, useState } from "preact/hooks";
import { callPages } from "../api/client";
import type { ProjectBrief } from "../api/messages";
import { projectPath } from "../api/page";
import { publishCommand, themeCommand } from "../commands/page";
import { report } from "../state/alert";
import { persistently } from "../state/connection";
import { text } from "../text";
import { Alerts } from "./banners";
import { CommandButton } from "./buttons";
import { DropZone } from "./DropZone";
import { Explanation } from "./Explanation";
import { formatAge, formatMoment } from "./format";
import { Logo } from "./TopBar";

const words = text.projects;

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
              <a href={projectPath(name)}>{title}</a>
              {unread > 0 && <span class="tag">{words.unread(unread)}</span>}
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

export function ProjectList() {
  const [projects, setProjects] = useState<ProjectBrief[]>();
  useEffect(() => {
    const load = () => {
      persistently(() => callPages("projects", {})).then(
        (pages) => setProjects(pages.flatMap((page) => page.projects)),
        report,
      );
    };
    load();
    addEventListener("focus", load);
    return () => removeEventListener("focus", load);
  }, []);

  return (
    <>
      <header class="top-bar">
        <span class="icon-button">
          <Logo />
        </span>
        <strong>{text.product}</strong>
        <div class="top-commands">
          <CommandButton command={themeCommand} />
        </div>
      </header>
      <main class="project-list">
        <div class="list-head">
          <h1>{words.title}</h1>
          <CommandButton command={publishCommand} labelled />
        </div>
        <Alerts />
        {projects?.length === 0 && (
          <Explanation title={words.empty} detail={words.emptyDetail}>
            <code>{words.emptyCommand}</code>
          </Explanation>
        )}
        {projects && projects.length > 0 && <Table projects={projects} />}
      </main>
      <DropZone prompt={text.publish.dropProject} />
    </>
  );
}
