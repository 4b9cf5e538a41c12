import * as three from "three";
import type { Texture } from "../api/messages";
import type { Display } from "./display";

const WRAPS = { repeat: three.RepeatWrapping, clamp: three.ClampToEdgeWrapping, mirror: three.MirroredRepeatWrapping };

/** One for each of a display file's images; none where the browser cannot decode it, which leaves the base colour. */
export type Pictures = (three.TextureSource<ImageBitmap> | undefined)[];

export const decodePictures = ({ images }: Display): Promise<Pictures> =>
  Promise.all(
    images.map((image) =>
      createImageBitmap(image, { colorSpaceConversion: "none", premultiplyAlpha: "none" }).then(
        (bitmap) => new three.TextureSource(bitmap),
        () => undefined,
      ),
    ),
  );

export function createTexture(
  use: Texture,
  picture: three.TextureSource<ImageBitmap>,
  isColor: boolean,
): three.Texture {
  const { wrap = ["repeat", "repeat"], offset: [u, v] = [0, 0], scale: [width, height] = [1, 1], rotation = 0 } = use;
  const texture = new three.Texture();
  texture.source = picture;
  texture.flipY = false;
  texture.channel = use.uv_set ?? 0;
  texture.wrapS = WRAPS[wrap[0]];
  texture.wrapT = WRAPS[wrap[1]];
  texture.magFilter = use.nearest ? three.NearestFilter : three.LinearFilter;
  texture.anisotropy = 4;
  texture.colorSpace = isColor ? three.SRGBColorSpace : three.NoColorSpace;
  // KHR_texture_transform scales before it rotates, and three.js's own offset, repeat and rotation do the reverse.
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  texture.matrixAutoUpdate = false;
  texture.matrix.set(cos * width, sin * height, u, -sin * width, cos * height, v, 0, 0, 1);
  texture.needsUpdate = true;
  return texture;
}
