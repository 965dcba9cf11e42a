// A file of its own in dist/, so that only a page that reads depth or writes a PNG downloads the codec.
export { decode, encode, hasPngSignature } from 'fast-png';
