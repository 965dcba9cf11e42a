// npm runs this before it packs, and when it installs from a git URL or inside the checkout. It is not
// the script `prepare`, since npm warns everyone who installs a tarball that has one.
import { buildPackage } from './lib/package.js';

await buildPackage();
