import 'histocut/element';
import { HistocutError, applyMask, createEditor, cutout, readImage } from 'histocut/worker';

declare const context: CanvasRenderingContext2D;

const image: ImageData = await readImage(context.canvas);
const result = await cutout(image, { box: new DOMRect(1, 2, 3, 4), method: 'onecut' });
context.putImageData(applyMask(image, result), 0, 0);

using editor = await createEditor(image, { mask: result });
const stroke = { label: 2, radius: 4, points: [[1, 2]] };
await editor.addStroke(stroke).catch((error) => error instanceof HistocutError && error.code);
applyMask(image, editor);

const element = document.createElement('histocut-editor');
await element.open(image, { saved: await editor.save() });
export const picture: Blob = await element.toBlob({ crop: true });

// @ts-expect-error There is no such method.
await cutout(image, { method: 'magic' });
