// npm runs this before it packs, and when it installs from a git URL or inside the checkout.
import { buildPackage } from './lib/package.js';

await buildPackage();
