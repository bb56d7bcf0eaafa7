import { posix } from 'node:path';
import { z } from 'zod';
import { processText, variableValue } from '../../environments/process-text.ts';
import { FIXED_VARIABLES } from '../../environments/runtimes.ts';
import { variableName } from '../../secrets/secrets.ts';
import { innerPath } from '../paths.ts';

const OWN_VARIABLES = [...Object.keys(FIXED_VARIABLES), 'VERI_DATA_DIR', 'VERI_OUTPUT_DIR'];

const filePath = innerPath('must be a path inside the working folder, such as "train.py" or "lib/data.py".');

/** Whether two paths name one file, or one names as a file what the other needs as a folder. */
function hasClash(files: Record<string, string>): boolean {
  const paths = Object.keys(files)
    .map((path) => `${posix.normalize(path)}/`)
    .sort();
  return paths.some((path, at) => paths[at + 1]?.startsWith(path));
}

export const scriptSchema = z.strictObject({
  entrypoint: processText.min(1).describe('A bash command, such as "python3 train.py"'),
  files: z
    .record(filePath, z.string())
    .refine((files) => !hasClash(files), 'has one path twice, or as both a file and a folder. Rename one.')
    .default({})
    .describe('From a path in the working folder to the text of that file'),
  env: z
    .record(
      variableName.refine((name) => !OWN_VARIABLES.includes(name), 'is set by Tollgate. Remove it.'),
      variableValue,
    )
    .refine(
      (env) => Object.keys(env).length <= 1000 && JSON.stringify(env).length <= 100_000,
      'is over 1,000 variables or 100,000 characters. Put the rest in a file.',
    )
    .default({})
    .describe('Environment variables'),
});

export type Script = z.output<typeof scriptSchema>;

/** To Linux and to a shell, a BOM or a carriage return is part of a word. Other files stay as they were sent. */
export function withUnixText({ entrypoint, files, env }: Script): Script {
  const unix = (text: string): string => text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
  const entries = Object.entries(files).map(([path, text]) => {
    const isProgram = path.endsWith('.sh') || /^\ufeff?#!/.test(text);
    return [path, isProgram ? unix(text) : text];
  });
  return { entrypoint: unix(entrypoint), files: Object.fromEntries(entries), env };
}
