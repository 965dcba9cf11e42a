// npm run bench -- <data folder> [topic…]
// A topic is a file bench/<topic>.js, whose default export is given the data folder and prints its tables.
import { existsSync, readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildPackage } from './lib/package.js';
import { quit, root } from './lib/shell.js';

const topics = readdirSync(join(root, 'bench'))
  .filter((file) => file.endsWith('.js'))
  .map((file) => file.slice(0, -'.js'.length));
const [folder, ...chosen] = process.argv.slice(2);
const usage = `Usage: npm run bench -- <data folder> [topic…]\nTopics: ${topics.join(', ')}`;
if (!folder) quit(usage);
const data = resolve(process.env.INIT_CWD ?? '.', folder);
if (!existsSync(data)) quit(`There is no folder ${data}.\n${usage}`);
for (const topic of chosen) if (!topics.includes(topic)) quit(`There is no topic ${topic}.\n${usage}`);

await buildPackage();
console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.versions.node}`);
for (const topic of chosen.length > 0 ? chosen : topics) {
  const { default: benchmark } = await import(pathToFileURL(join(root, 'bench', `${topic}.js`)).href);
  await benchmark(data);
}
