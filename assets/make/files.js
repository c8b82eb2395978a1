// Files go to the server a few at a time, and large photos are shrunk here first. So neither side
// ever holds more than a few of them, however many there are.
const SHRUNK_SIDE = 448, SHRUNK_QUALITY = 0.92; // Twice what is kept, so that nothing is lost.
const SENT_AS_IT_IS = 200_000, PIECE = 2_000_000; // Bytes.
const AT_ONCE = 2, MOST_WAITING = 32; // Photos being shrunk, and pieces that are ready to go.

const base64 = (blob) => new Promise((resolve, reject) => {
  const reader = Object.assign(new FileReader(), { onerror: reject, onload: () => resolve(reader.result.split(",")[1] ?? "") });
  reader.readAsDataURL(new Blob([blob]));
});
const textAsBase64 = (text) => btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(""));

// What the browser cannot decode goes as it is. The server then reads it, or says why it cannot.
async function shrunk(file) {
  if (file.size <= SENT_AS_IT_IS || file.type !== "image/jpeg") return file;
  const photo = await createImageBitmap(file).catch(() => null);
  if (!photo) return file;
  const scale = Math.min(1, SHRUNK_SIDE / Math.min(photo.width, photo.height));
  const canvas = new OffscreenCanvas(Math.round(photo.width * scale), Math.round(photo.height * scale));
  const pen = Object.assign(canvas.getContext("2d", { willReadFrequently: true }), { imageSmoothingQuality: "medium" });
  pen.drawImage(photo, 0, 0, canvas.width, canvas.height);
  photo.close();
  return canvas.convertToBlob({ type: "image/jpeg", quality: SHRUNK_QUALITY });
}

// Every file in what was dropped, as [path, file].
async function droppedFiles({ items }) {
  const found = [];
  async function walk(entry) {
    if (entry.isFile) return found.push([entry.fullPath.slice(1), await new Promise((done) => entry.file(done, () => done(null)))]);
    const reader = entry.createReader();
    for (let some; (some = await new Promise((done) => reader.readEntries(done, () => done([])))).length; ) await Promise.all(some.map(walk));
  }
  const dropped = [...items].filter(({ kind }) => kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  for (const [entry, file] of dropped) entry ? await walk(entry) : found.push([file.name, file]);
  return found;
}

// Prepares the wanted files in order. `take` gives the pieces that are ready.
function makeDelivery(files, wanted, onReady) {
  let waiting = [], stopped = false, resume;
  const isFull = () => waiting.length >= MOST_WAITING || waiting.reduce((sum, { piece }) => sum + (piece?.length ?? 0), 0) >= PIECE;
  async function put(file, piece, last) {
    waiting.push({ do: "Deliver", file, piece, last });
    onReady();
    if (isFull()) await new Promise((resolve) => (resume = resolve));
  }
  (async () => {
    const prepare = (file) => shrunk(files[file][1]).catch(() => null);
    const ahead = wanted.slice(0, AT_ONCE).map(prepare);
    for (const [place, file] of wanted.entries()) {
      const blob = await ahead.shift();
      if (stopped) return;
      if (place + AT_ONCE < wanted.length) ahead.push(prepare(wanted[place + AT_ONCE]));
      for (let start = 0, last = false; !last && !stopped; start += PIECE) {
        const piece = blob && (await base64(blob.slice(start, start + PIECE)).catch(() => null));
        await put(file, piece, (last = piece === null || start + PIECE >= blob.size));
      }
    }
  })();
  return {
    hasPieces: () => waiting.length > 0,
    take: () => (resume?.(), waiting.splice(0)),
    stop: () => ((stopped = true), resume?.()),
  };
}

function saveFile(name, content) {
  const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0))]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
