// A file of its own in dist/, so that only a page that reads depth downloads the decoder.
export { decode, hasPngSignature } from 'fast-png';
