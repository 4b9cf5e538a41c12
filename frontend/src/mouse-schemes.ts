// How the mouse moves the camera, as each program has it by default. The left button orbits in all of them, since it
// has no other use here, and a laptop has no middle one.

export type DragAction = "orbit" | "pan" | "zoom";

export interface MouseDrag {
  action: DragAction;
  /** As in `MouseEvent.button`: 0 is left, 1 middle and 2 right. */
  button: 0 | 1 | 2;
  shift?: true;
  control?: true;
}

export interface MouseScheme {
  drags: MouseDrag[];
  /** With `zoom`, rolling the wheel away from you moves closer. */
  wheel: "zoom" | "zoom-reversed" | "pan";
}

const PLAIN: MouseDrag[] = [
  { action: "orbit", button: 0 },
  { action: "pan", button: 2 },
  { action: "pan", button: 0, shift: true },
];

export const MOUSE_SCHEMES = {
  default: { drags: PLAIN, wheel: "zoom" },
  trackpad: { drags: PLAIN, wheel: "pan" },
  onshape: {
    drags: [
      { action: "orbit", button: 2 },
      { action: "pan", button: 1 },
      { action: "pan", button: 2, control: true },
    ],
    wheel: "zoom",
  },
  fusion: {
    drags: [
      { action: "orbit", button: 1, shift: true },
      { action: "pan", button: 1 },
      { action: "zoom", button: 1, shift: true, control: true },
    ],
    wheel: "zoom-reversed",
  },
  solidworks: {
    drags: [
      { action: "orbit", button: 1 },
      { action: "pan", button: 1, control: true },
      { action: "zoom", button: 1, shift: true },
    ],
    wheel: "zoom-reversed",
  },
  blender: {
    drags: [
      { action: "orbit", button: 1 },
      { action: "pan", button: 1, shift: true },
      { action: "zoom", button: 1, control: true },
    ],
    wheel: "zoom",
  },
} satisfies Record<string, MouseScheme>;

export type SchemeName = keyof typeof MOUSE_SCHEMES;

export function dragAction({ drags }: MouseScheme, button: number, keys: MouseEvent): DragAction {
  const control = keys.ctrlKey || keys.metaKey;
  const own = drags.find(
    (drag) => drag.button === button && Boolean(drag.shift) === keys.shiftKey && Boolean(drag.control) === control,
  );
  return own?.action ?? (button === 0 && !keys.shiftKey ? "orbit" : "pan");
}
