// Packs the package and installs it, outside the checkout, into a copy of project/.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export default function install({ provide }) {
  const scratch = mkdtempSync(join(tmpdir(), 'histocut-hosts-'));
  const project = join(scratch, 'project');
  const npm = (cwd, ...args) =>
    execFileSync('npm', [...args, '--ignore-scripts', '--no-audit'], { cwd, stdio: 'pipe' });

  const [{ filename, files }] = JSON.parse(
    npm(join(import.meta.dirname, '../..'), 'pack', '--json', '--pack-destination', scratch),
  );
  const tarball = join(scratch, filename);
  cpSync(join(import.meta.dirname, 'project'), project, { recursive: true });
  npm(project, 'install', '--include=dev', tarball);

  provide('installed', { scratch, project, tarball, files: files.map(({ path }) => path) });
  return () => rmSync(scratch, { recursive: true, force: true });
}
