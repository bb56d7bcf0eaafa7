import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { scratchFolder } from './scratch.ts';

const MODULES = join(import.meta.dirname, '../../node_modules');

/** Compiles one-line statements after a preamble, and returns those that do not compile, each with its error. */
export async function typeErrors(preamble, statements) {
  const lines = [...preamble, ...statements];
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: 'preserve',
    types: ['node'],
    typeRoots: [`${MODULES}/@types`],
  };
  const folder = scratchFolder({
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    'requests.ts': lines.join('\n'),
  });
  const output = await new Promise((resolve) => {
    execFile(
      `${MODULES}/.bin/tsc`,
      ['--singleThreaded', '--pretty', 'false'],
      { cwd: folder },
      (error, stdout) => resolve(stdout || error?.message || ''),
    );
  });
  return output
    .split('\n')
    .filter((line) => /^\S/.test(line))
    .map((error) => ({ statement: lines[Number(/\((\d+),/.exec(error)?.[1]) - 1], error }));
}
