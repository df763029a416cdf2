// A report is a set of named, compressed parts: in the page itself, or on the server.

const IS_SERVED = document.documentElement.dataset.parts === "served";

export const CUT_OFF =
  "This file is cut off, and lacks some of its data. Copy it again, or run wavelens report again.";

/** Whether the file goes on to its end, once the browser has read it all. */
export async function isWhole(): Promise<boolean> {
  if (document.readyState === "loading")
    await new Promise((resume) => addEventListener("DOMContentLoaded", resume));
  return document.getElementById("end") !== null;
}

/** The page paints before the browser has read its last parts, so a part may be yet to come. */
async function embedded(name: string): Promise<BlobPart> {
  const find = (): HTMLElement | null => document.getElementById(`part-${name}`);
  while (document.readyState === "loading" && !find()?.nextSibling) {
    await new Promise((resume) => setTimeout(resume, 10));
  }
  // A part that nothing follows was cut off.
  const text = find()?.nextSibling && find()?.textContent;
  if (!text) throw new Error(CUT_OFF);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

async function served(name: string): Promise<BlobPart> {
  const response = await fetch(`part/${name}`).catch(() => null);
  if (!response) throw new Error("The server did not answer. Is wavelens view still running?");
  if (!response.ok) throw new Error("The server was restarted: open the address that it printed.");
  return response.blob();
}

async function open(name: string): Promise<Response> {
  const packed = new Blob([await (IS_SERVED ? served(name) : embedded(name))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")));
}

export async function jsonPart<T>(name: string): Promise<T> {
  return (await open(name)).json() as Promise<T>;
}

/** A part that is a stream of LEB128 numbers. */
export async function numbersPart(name: string): Promise<Numbers> {
  return new Numbers(new Uint8Array(await (await open(name)).arrayBuffer()));
}

export class Numbers {
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  unsigned(): number {
    let byte = this.bytes[this.at++];
    if (byte < 128) return byte;
    let value = byte & 127;
    for (let scale = 128; byte >= 128; scale *= 128) {
      byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
    }
    return value;
  }

  /** Zigzag, without the bit operators that would cut it to 32 bits. */
  signed(): number {
    const value = this.unsigned();
    return value % 2 ? -(value + 1) / 2 : value / 2;
  }
}
