// The package held to one thread, as the peers are.
import * as api from 'histocut';

export * from 'histocut';

const threads = 1;
export const cutout = (image, options) => api.cutout(image, { ...options, threads });
export const createEditor = (image, options) => api.createEditor(image, { ...options, threads });
export const matte = (image, options) => api.matte(image, { ...options, threads });
export const segment = (image, options) => api.segment(image, { ...options, threads });
export const stereo = (left, right, options) => api.stereo(left, right, { ...options, threads });
export const createLabelEditor = (image, options) => api.createLabelEditor(image, { ...options, threads });
