import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from './support.js';

test('each folder of the core includes only those above it in the architecture page', () => {
  const core = join(root, 'src/histocut');
  const page = readFileSync(join(root, 'docs/architecture.md'), 'utf8').split('## The core')[1];
  const rows = page.match(/^\| `.*?\|/gm).map((row) => row.match(/\w+(?=\/)/g));
  expect(rows.flat().sort()).toEqual(readdirSync(core).sort());

  const strays = rows.flatMap((folders, rank) =>
    folders.flatMap((folder) =>
      readdirSync(join(core, folder)).flatMap((file) =>
        [...readFileSync(join(core, folder, file), 'utf8').matchAll(/#include "histocut\/(\w+)/g)]
          .filter(([, used]) => ![folder, ...rows.slice(0, rank).flat()].includes(used))
          .map(([, used]) => `${folder}/${file} uses ${used}`),
      ),
    ),
  );
  expect(strays).toEqual([]);
});
