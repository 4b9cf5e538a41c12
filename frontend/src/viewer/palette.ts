import { Color, SRGBColorSpace } from "three";

/** The scene's colours. Materials hold these very objects, so setting one restyles the model. */
export const createPalette = () => ({
  stage: new Color(),
  matte: new Color(),
  edge: new Color(),
  ghost: new Color(),
  agent: new Color(),
  other: new Color(),
  selection: new Color(),
  paint: new Color(),
  outline: new Color(),
  text: new Color(),
});

export type Palette = ReturnType<typeof createPalette>;

/** Golden-ratio steps keep neighbours apart. The hues leave out the orange of marks, and stay paler than a selection. */
export const partColor = (partId: number): Color =>
  new Color().setHSL(0.11 + 0.86 * ((0.42 + partId * 0.618_034) % 1), 0.42, partId % 2 ? 0.7 : 0.62, SRGBColorSpace);
