import type { Pixel } from "../../state/labels";

const GAP = 24;
const MARGIN = 8;
/** Room kept for the view's buttons: at the right, or at the top on a phone. */
const RAIL = 52;
/** On a narrower stage, undo and redo stand above the tools. */
const NARROW = 568;

/** Beside what it is about where there is room, else below or above it. With nothing to be beside, in a corner. */
export function placeCard(card: HTMLElement, around: Pixel[], aside: boolean): void {
  const stage = card.parentElement ?? card;
  const { offsetWidth: width, offsetHeight: height } = card;
  const foot = stage.querySelector<HTMLElement>(".tool-dock")?.offsetTop ?? stage.clientHeight;
  const [mostLeft, mostTop] = [stage.clientWidth - width - MARGIN, foot - height - MARGIN];
  const put = (left: number, top: number) => {
    card.style.left = `${Math.max(MARGIN, Math.min(left, mostLeft))}px`;
    card.style.top = `${Math.max(MARGIN, Math.min(top, mostTop))}px`;
  };
  const [xs, ys] = [around.map(({ x }) => x), around.map(({ y }) => y)];
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const beside = [right + GAP, left - GAP - width].find((side) => side >= MARGIN && side <= mostLeft - RAIL);
  const narrowTop = innerWidth < NARROW ? RAIL + MARGIN : MARGIN;
  if (aside || !around.length) put(MARGIN, stage.clientWidth < NARROW ? narrowTop : mostTop);
  else if (beside) put(beside, (ys[0] ?? top) - 2 * GAP);
  else put((left + right - width) / 2, bottom + GAP <= mostTop ? bottom + GAP : top - 2 * GAP - height);
}
