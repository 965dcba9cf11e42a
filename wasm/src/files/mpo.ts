/** The types of picture, in the Multi-Picture Format (CIPA DC-007), that show one scene from different places. */
const viewTypes = [0x020002, 0x020003];

const entriesTag = 0xb002;

/** Where the TIFF header of the index lies: after "MPF\0" in an APP2 segment. */
function findIndex(file: DataView): number | undefined {
  if (file.getUint16(0) !== 0xffd8) return undefined;
  for (
    let at = 2;
    file.getUint16(at) > 0xff00 && file.getUint16(at) !== 0xffda;
    at += 2 + file.getUint16(at + 2)
  ) {
    if (file.getUint16(at) === 0xffe2 && file.getUint32(at + 4) === 0x4d504600) return at + 8;
  }
  return undefined;
}

/** Where each view starts in the file. */
function findViews(file: DataView): number[] {
  const index = findIndex(file);
  if (index === undefined) return [];
  const isLittleEndian = file.getUint8(index) === 0x49;
  const short = (at: number): number => file.getUint16(index + at, isLittleEndian);
  const long = (at: number): number => file.getUint32(index + at, isLittleEndian);
  const fields = Array.from({ length: short(long(4)) }, (_, i) => long(4) + 2 + 12 * i);
  const field = fields.find((at) => short(at) === entriesTag);
  if (field === undefined) return [];
  const starts = [];
  for (let at = long(field + 8), end = at + long(field + 4); at < end; at += 16) {
    if (viewTypes.includes(long(at) & 0xffffff)) starts.push(long(at + 8) && index + long(at + 8));
  }
  return starts;
}

/**
 * The first two views in a 3D camera's MPO file, each a JPEG file. Other files give nothing, even the JPEG files
 * that hold a preview or a gain map in the same way.
 * @throws RangeError if the index does not lead to a second view.
 */
export function splitMpo(
  bytes: Uint8Array<ArrayBuffer>,
): [Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>] | undefined {
  let starts: number[];
  try {
    starts = findViews(new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength));
  } catch {
    // The image's decoder will say what is wrong with it.
    return undefined;
  }
  // The sizes in the index are often out of date, so each view runs to the start of the next.
  const [first = 0, second, third = Infinity] = starts;
  if (second === undefined) return undefined;
  if (second >= bytes.length) throw new RangeError('the MPO file ends before its second view');
  if (second <= first || second >= third)
    throw new RangeError('the MPO file has a damaged index of its views');
  return [bytes.subarray(first, second), bytes.subarray(second, third)];
}
