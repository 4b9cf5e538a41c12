import { Color } from "three";

/** The scene's colours. Materials hold these very objects, so setting one restyles the model. */
export const createPalette = () => ({
  stage: new Color(),
  matte: new Color(),
  edge: new Color(),
  ghost: new Color(),
  selection: new Color(),
});

export type Palette = ReturnType<typeof createPalette>;
