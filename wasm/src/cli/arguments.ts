import { type ParseArgsConfig, parseArgs } from 'node:util';
import { type Command, type Option, type Settings, UsageError } from './command.js';

const common: Record<string, Option> = {
  output: { value: 'PATH', short: 'o', help: 'A file, which may be repeated; for a batch, a folder' },
  format: { value: 'EXT', help: 'The extension of outputs that -o does not name' },
  jobs: { value: 'N', short: 'j', help: 'Threads to use (default: one a core, up to 8)' },
  json: { help: 'Print a line of JSON for each input' },
  quiet: { short: 'q', help: 'Print only errors' },
  help: { short: 'h', help: 'Print this' },
};

export interface Invocation {
  operands: string[];
  outputs: string[];
  format: string | undefined;
  jobs: number | undefined;
  json: boolean;
  quiet: boolean;
  help: boolean;
  settings: Settings;
}

function numberFrom(text: string, name: string): number {
  if (text.trim() && Number.isFinite(Number(text))) return Number(text);
  throw new UsageError(`--${name} is '${text}'; it must be a number`);
}

/** parseArgs takes the value in `--min-disparity -8` for an option. */
function joinNegatives(args: string[]): string[] {
  const joined: string[] = [];
  for (const arg of args) {
    const isValue = /^-\.?\d/.test(arg) && /^--[\w-]+$/.test(joined.at(-1) ?? '');
    joined.push(isValue ? `${joined.pop()}=${arg}` : arg);
  }
  return joined;
}

export function parseArguments(command: Command, args: string[]): Invocation {
  const known = { ...command.options, ...common };
  const options: ParseArgsConfig['options'] = {};
  for (const [name, { value, short }] of Object.entries(known)) {
    options[name] = {
      type: value ? 'string' : 'boolean',
      multiple: name === 'output',
      ...(short && { short }),
    };
  }
  let parsed;
  try {
    parsed = parseArgs({ args: joinNegatives(args), options, allowPositionals: true, tokens: true });
  } catch (error) {
    throw new UsageError((error as Error).message.split('. ')[0]);
  }
  const names = parsed.tokens.flatMap((token) =>
    token.kind === 'option' && token.name !== 'output' ? token.name : [],
  );
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated) throw new UsageError(`--${repeated} is given twice`);
  const { output = [], ...values } = parsed.values;
  const { format, jobs, json, quiet, help, ...settings } = Object.fromEntries(
    Object.entries(values).map(([name, value]) => [
      name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase()),
      known[name].value === 'N' ? numberFrom(String(value), name) : value,
    ]),
  ) as Settings;
  if (jobs !== undefined && !(Number.isInteger(jobs) && Number(jobs) > 0)) {
    throw new UsageError(`--jobs is ${jobs}; it must be a whole number from 1`);
  }
  return {
    operands: parsed.positionals,
    outputs: output as string[],
    format: (format as string | undefined)?.replace(/^\./, '').toLowerCase(),
    jobs: jobs as number | undefined,
    json: !!json,
    quiet: !!quiet,
    help: !!help,
    settings,
  };
}

function table(rows: string[][]): string {
  const width = Math.max(...rows.map(([first]) => first.length));
  return rows.map(([first, second]) => `  ${first.padEnd(width)}  ${second}`).join('\n');
}

export function commandHelp(name: string, command: Command): string {
  const options = Object.entries({ ...command.options, ...common }).map(([long, { value, short, help }]) => [
    `${short ? `-${short}, ` : ''}--${long} ${value ?? ''}`,
    help,
  ]);
  const formats = Object.entries(command.formats).map(([format, holds]) => [`.${format}`, holds]);
  return [
    `Usage: histocut ${name} ${command.operands.map((role) => `<${role}>`).join(' ')} [options]`,
    `${command.purpose}. A folder in place of a file makes a batch.`,
    `Examples:\n${command.examples.map((example) => `  histocut ${name} ${example}`).join('\n')}`,
    `Options:\n${table(options)}`,
    `Outputs:\n${table(formats)}`,
    ...(command.notes ? [command.notes] : []),
  ].join('\n\n');
}

export function overview(commands: Record<string, Command>): string {
  const all = Object.entries(commands);
  return [
    'Usage: histocut <command> [options]\n       histocut <command> --help\n       histocut --version',
    `Commands:\n${table(all.map(([name, { purpose }]) => [name, purpose]))}`,
    `Examples:\n${all.map(([name, { examples }]) => `  histocut ${name} ${examples[0]}`).join('\n')}`,
    'The exit code is 0 if all went well, 1 if any file failed, and 2 for a wrong command line.',
  ].join('\n\n');
}
