import { useEffect, useState } from "preact/hooks";
import { blobToShow, type Picture } from "../../state/pictures";
import { words } from "../../text/pointing";

export function Thumbnail({ picture }: { picture: Picture }) {
  const [local, setLocal] = useState<string | undefined>(undefined);
  useEffect(() => {
    if ("url" in picture) return;
    const address = blobToShow(picture).then(
      (blob) => URL.createObjectURL(blob),
      () => undefined,
    );
    void address.then(setLocal);
    return () => void address.then((url) => url && URL.revokeObjectURL(url));
  }, [picture]);

  const url = "url" in picture ? picture.url : local;
  return (
    <a
      class="reference"
      href={url}
      target="_blank"
      rel="noreferrer"
      title={picture.name}
      onClick={(event) => event.stopPropagation()}
    >
      <img src={url} alt={words.picture.alt} />
    </a>
  );
}
