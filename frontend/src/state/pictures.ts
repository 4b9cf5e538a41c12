// Reference pictures. One that has not reached the server waits in IndexedDB, being too large for local storage.

import { del, get, set } from "idb-keyval";
import { download, newKey } from "../api/client";
import { upload } from "../api/upload";
import { words } from "../text/pointing";

export const PICTURE_TYPES = ["image/png", "image/jpeg", "image/webp"];
/** As in reviews/feedback/attachments.py. */
const MOST_MEGABYTES = 32;

/** In this browser under `key`, or on the server at `url`. */
export type Picture = { name: string } & ({ key: string } | { url: string });

/** Undo may bring a picture back after storage has let go of it, and storage may be turned off. */
const inMemory = new Map<string, Blob>();
const storing = new Map<string, Promise<void>>();

export function keepPicture(file: File): Picture {
  if (!PICTURE_TYPES.includes(file.type)) throw new Error(words.picture.unreadable);
  if (file.size > MOST_MEGABYTES * 2 ** 20) throw new Error(words.picture.tooLarge(MOST_MEGABYTES));
  const key = newKey();
  inMemory.set(key, file);
  const stored = set(key, file).catch(() => undefined);
  storing.set(key, stored);
  return { name: file.name, key };
}

async function blobOf(picture: Picture): Promise<Blob> {
  if ("url" in picture) return new Blob([await download(picture.url, {})]);
  const blob = inMemory.get(picture.key) ?? (await get<Blob>(picture.key));
  if (!blob) throw new Error(words.picture.gone);
  inMemory.set(picture.key, blob);
  return blob;
}

/** It waits for storage, so that a picture which the person has seen outlives a reload. */
export async function blobToShow(picture: Picture & { key: string }): Promise<Blob> {
  await storing.get(picture.key);
  return blobOf(picture);
}

export async function uploadPicture(picture: Picture): Promise<string> {
  return (await upload(picture.name, await blobOf(picture), () => undefined, new AbortController().signal)).id;
}

export function releasePicture(picture: Picture | undefined): void {
  if (picture && "key" in picture) del(picture.key).catch(() => undefined);
}
