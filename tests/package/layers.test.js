import { readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from './support.js';

/** Each C++ file of a tree, with the project's headers that it includes. */
const sourcesIn = (tree) =>
  readdirSync(join(root, tree, 'histocut'), { recursive: true })
    .filter((file) => file.endsWith('pp'))
    .map((file) => ({
      file,
      included: readFileSync(join(root, tree, 'histocut', file), 'utf8').match(/(?<=#include "histocut\/)[^"]+/g) ?? [],
    }));

test('each folder of the core includes only those above it in the architecture page', () => {
  const page = readFileSync(join(root, 'docs/architecture.md'), 'utf8').split('## The core')[1];
  const rows = page.match(/^\| `.*?\|/gm).map((row) => row.match(/\w+(?=\/)/g));
  expect(rows.flat().sort()).toEqual(readdirSync(join(root, 'src/histocut')).sort());

  const rankOf = (file) => rows.findIndex((folders) => folders.includes(dirname(file)));
  const strays = [...sourcesIn('include'), ...sourcesIn('src')].flatMap(({ file, included }) =>
    included
      .filter((used) => dirname(used) !== dirname(file) && rankOf(used) >= rankOf(file))
      .map((used) => `${file} uses ${used}`),
  );
  expect(strays).toEqual([]);
});

test('the installed headers need no others', () => {
  const headers = sourcesIn('include');
  const installed = headers.map(({ file }) => file);
  expect(installed).toEqual(expect.arrayContaining(headers.flatMap(({ included }) => included)));
});
