import { render } from "preact";
import { project, root } from "./api/page";
import { listenForShortcuts } from "./commands/shortcuts";
import { ProjectList } from "./panels/ProjectList";
import { Workbench } from "./panels/Workbench";
import { report } from "./state/alert";
import { goLive } from "./state/live";
import "./styles/app.css";

function attachViewer(canvas: HTMLCanvasElement): void {
  import("./bindings/stage").then(({ bindStage }) => bindStage(canvas)).catch(report);
}

if (project) {
  goLive();
  listenForShortcuts();
  render(<Workbench attachViewer={attachViewer} />, root);
} else {
  render(<ProjectList />, root);
}
