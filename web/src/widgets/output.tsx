// Text and files that leave the page.

import { useState } from "preact/hooks";
import { abridged } from "./text";

const NOTICE_TIME = 1500;

/** `text` gives nothing if there is too much to copy. */
export function CopyButton({ label, text }: { label: string; text: () => string | undefined }) {
  const [notice, setNotice] = useState("");
  const copy = async () => {
    const copied = text();
    const copying = copied === undefined ? undefined : navigator.clipboard.writeText(copied);
    setNotice((await copying?.then(() => "Copied").catch(() => "Not allowed")) ?? "Too long");
    setTimeout(() => setNotice(""), NOTICE_TIME);
  };
  return (
    <button type="button" class="copy" aria-live="polite" onClick={() => void copy()}>
      {notice || label}
    </button>
  );
}

export function Code({ label, text }: { label: string; text: string }) {
  return (
    <div class="code">
      <CopyButton label="Copy" text={() => text} />
      <pre tabIndex={0} role="group" aria-label={label}>
        {abridged(text)}
      </pre>
    </div>
  );
}

export function download(name: string, content: BlobPart): void {
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(new Blob([content]));
  link.click();
  // A browser reads the file only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
