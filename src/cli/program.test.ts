import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProgram } from './program.ts';

const leavesOf = (command) => (command.commands.length > 0 ? command.commands.flatMap(leavesOf) : [command]);
const pathOf = (command) => (command.parent.parent ? `${pathOf(command.parent)} ` : '') + command.name();

function examplesOf(command) {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return Array.from(help.split('Examples:')[1].matchAll(/tollgate (.*?)( [<>].*)?$/gm), ([, words]) => words);
}

test('every command has examples, and each is accepted as typed', async () => {
  for (const command of leavesOf(createProgram())) {
    const examples = examplesOf(command);
    expect(examples, pathOf(command)).not.toEqual([]);
    for (const example of examples) {
      const [program, ran] = [createProgram(), []];
      for (const each of leavesOf(program)) each.action(() => ran.push(pathOf(each)));
      await program.parseAsync(example.match(/(?:"[^"]*"|'[^']*'|\S)+/g), { from: 'user' });
      expect(ran).toEqual([pathOf(command)]);
    }
  }
});

test('every command that lists or shows has --json', () => {
  const readers = leavesOf(createProgram()).filter((command) =>
    /^(list|show|check|search|usage)$/.test(command.name()),
  );
  expect(readers.length).toBeGreaterThan(20);
  expect(readers.filter(({ options }) => !options.some(({ long }) => long === '--json')).map(pathOf)).toEqual(
    [],
  );
});

test('the manual names every command and option', () => {
  const manual = readFileSync(new URL('../../docs/cli.md', import.meta.url), 'utf8');
  const names = leavesOf(createProgram()).flatMap((command) => [
    `\`${pathOf(command)}`,
    ...command.options.map(({ long }) => long),
  ]);
  expect(names.filter((name) => !manual.includes(name))).toEqual([]);
});

test('--help loads neither the server nor any package but commander', () => {
  const logLoads = `import { registerHooks } from 'node:module';
    registerHooks({ load: (url, context, next) => (console.log(url), next(url, context)) });`;
  const args = [
    '--import',
    `data:text/javascript,${logLoads}`,
    join(import.meta.dirname, 'main.ts'),
    '--help',
  ];
  const output = execFileSync(process.execPath, args, { encoding: 'utf8' });
  expect(output).toMatch(/Get started:.*Run agents:.*Server:/s);
  const loaded = Array.from(
    output.matchAll(/^file:.*\/(?:src|node_modules)\/([^/]+)/gm),
    ([, folder]) => folder,
  );
  expect(new Set(loaded)).toEqual(new Set(['cli', 'base', 'commander']));
});
