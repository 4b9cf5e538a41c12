import { render } from "preact";
import { project, root } from "./api/page";
import { listenForShortcuts } from "./commands/shortcuts";
import { Workbench } from "./panels/Workbench";
import { report } from "./state/alert";
import { goLive } from "./state/live";
import "./styles/app.css";

if (project) {
  const stage = import("./bindings/stage");
  const attachViewer = (canvas: HTMLCanvasElement) =>
    void stage.then(({ bindStage }) => bindStage(canvas)).catch(report);
  goLive();
  listenForShortcuts();
  render(<Workbench attachViewer={attachViewer} />, root);
} else {
  void import("./panels/ProjectList").then(({ ProjectList }) => render(<ProjectList />, root));
}
