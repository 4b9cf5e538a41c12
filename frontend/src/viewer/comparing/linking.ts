import type { Color, Vector3 } from "three";
import type { Palette } from "../palette";
import type { Viewer } from "../viewer";

/** Moving either camera moves both. The second looks at a point `shift` away from the first's. */
export function link(first: Viewer, second: Viewer, shift: Vector3, isLinked: () => boolean): void {
  let given = second.view.pose;
  const takeBack = () => {
    const { pose } = second.view;
    if (pose === given) return false;
    given = pose;
    first.view.moveTo({ ...pose, target: pose.target.clone().sub(shift) });
    return true;
  };
  first.afterFrame.add(() => {
    for (const [name, color] of Object.entries<Color>(first.palette)) second.palette[name as keyof Palette].copy(color);
    // A move of the second that has not been drawn yet is newer than this frame.
    if (!isLinked() || takeBack()) return;
    const { pose, orthographic } = first.view;
    second.view.orthographic = orthographic;
    second.view.moveTo((given = { ...pose, target: pose.target.clone().add(shift) }));
    second.draw();
  });
  second.afterFrame.add(() => isLinked() && takeBack());
}
