// What must exist once, even in a program that imports both entries.
export * from './error.js';
export * from './runtime/modules.js';
