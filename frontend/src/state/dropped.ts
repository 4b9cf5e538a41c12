export interface NamedFile {
  /** With the folders that were dropped, by which a model finds its textures. */
  name: string;
  file: File;
}

async function childrenOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const children: FileSystemEntry[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (!some.length) return children;
    children.push(...some);
  }
}

async function filesUnder(entry: FileSystemEntry): Promise<NamedFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ name: entry.fullPath.slice(1), file }];
  }
  const children = await childrenOf(entry as FileSystemDirectoryEntry);
  // Hidden files are private, or a system's litter such as `._part.stl`.
  const visible = children.filter((child) => !child.name.startsWith("."));
  return (await Promise.all(visible.map(filesUnder))).flat();
}

/** Call this during the drop event: the browser empties the transfer afterwards. */
export async function droppedFiles(transfer: DataTransfer): Promise<NamedFile[]> {
  const found = Array.from(transfer.items, async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return filesUnder(entry);
    return file ? [{ name: file.name, file }] : [];
  });
  return (await Promise.all(found)).flat();
}

export function chooseFiles(chosen: (files: NamedFile[]) => void): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () => chosen(Array.from(input.files ?? [], (file) => ({ name: file.name, file })));
  input.click();
}
