import { writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { codeOf } from '../../base/errors.ts';
import { environmentTemplate } from '../../client/environment-template.ts';
import { jsonSchemaOf, type TomlFile } from '../../server/json-schemas.ts';
import { CliError } from '../exit.ts';
import { makeTollgateFolder, TOLLGATE_FOLDER } from '../folder/tollgate-folder.ts';
import { print } from '../terminal.ts';
import { printJson } from './output.ts';

const FILE = 'environment.toml';
const SCHEMA = `./${TOLLGATE_FOLDER}/environment.schema.json`;

const HEADER = `#:schema ${SCHEMA}
# Editors complete this file from that schema. \`tollgate schema environment.toml\` prints it.

# What an agent gets when you use \`tollgate run\` in this folder. It gets nothing else.
`;

export async function init(): Promise<void> {
  const name =
    basename(process.cwd())
      .replace(/\p{Cc}/gu, '')
      .slice(0, 100)
      .trim() || 'default';
  await writeFile(FILE, HEADER + environmentTemplate(name), { flag: 'wx' }).catch((error) => {
    const problem =
      codeOf(error) === 'EEXIST'
        ? 'already exists here. Edit it, or delete it to start again.'
        : `cannot be written here (${codeOf(error)}). Use a folder that you can write to.`;
    throw new CliError(`${FILE} ${problem}`);
  });
  makeTollgateFolder('.');
  await writeFile(SCHEMA, `${JSON.stringify(jsonSchemaOf(FILE), null, 2)}\n`);
  print(`Wrote ${FILE}. Next:

  tollgate secrets set ANTHROPIC_API_KEY
  tollgate connect github
  tollgate run "Open an issue for every TODO in this folder"`);
}

/** Prints the schema that `init` writes, or that of the server's settings. */
export function schema(file: TomlFile): void {
  printJson(jsonSchemaOf(file));
}
