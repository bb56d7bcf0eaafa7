import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { DATA_FILES, dataFolder } from '../../base/data-folder.ts';
import { codeOf } from '../../base/errors.ts';
import { environmentTemplate } from '../../client/environment-template.ts';
import { describeToolchain } from '../../server/environment-advice.ts';
import { jsonSchemaOf, type TomlFile } from '../../server/json-schemas.ts';
import { chosenServer, type GlobalOptions, withClient } from '../connection.ts';
import { CliError } from '../exit.ts';
import { makeTollgateFolder, TOLLGATE_FOLDER } from '../folder/tollgate-folder.ts';
import { type Survey, surveyProject } from '../init/survey.ts';
import { print } from '../terminal.ts';
import { printFacts, printJson } from './output.ts';

const FILE = 'environment.toml';
const SCHEMA = `./${TOLLGATE_FOLDER}/environment.schema.json`;

const API_KEY = 'ANTHROPIC_API_KEY';
const SUBSCRIPTION_TOKEN = 'CLAUDE_CODE_OAUTH_TOKEN';

const HEADER = `#:schema ${SCHEMA}
# Editors complete this file from that schema. \`tollgate schema environment.toml\` prints it.

# What an agent gets when you use \`tollgate run\` in this folder. It gets nothing else.
`;

export async function init(options: GlobalOptions): Promise<void> {
  const name =
    basename(process.cwd())
      .replace(/\p{Cc}/gu, '')
      .slice(0, 100)
      .trim() || 'default';
  const isRemote = Boolean(await chosenServer(options));
  const [survey, { stored, isMember }] = await Promise.all([
    surveyProject(process.cwd(), process.env),
    askServer(options, isRemote),
  ]);
  const toml = environmentTemplate(name, { ...survey.settings, secret: stored ?? API_KEY });
  await writeFile(FILE, HEADER + toml, { flag: 'wx' }).catch((error) => {
    const problem =
      codeOf(error) === 'EEXIST'
        ? 'already exists here. Edit it, or delete it to start again.'
        : `cannot be written here (${codeOf(error)}). Use a folder that you can write to.`;
    throw new CliError(`${FILE} ${problem}`);
  });
  makeTollgateFolder('.');
  await writeFile(SCHEMA, `${JSON.stringify(jsonSchemaOf(FILE), null, 2)}\n`);
  await printSurvey(survey, isRemote);
  if (isMember) {
    return print(`Wrote ${FILE}. A member runs only saved environments, so next:

  tollgate env save      (an admin runs this, with your file)
  tollgate run "Open an issue for every TODO in this folder"`);
  }
  const setSecret = `  tollgate secrets set ${API_KEY}\n`;
  const subscription = `

With a Claude subscription, run "claude setup-token". Then use the name ${SUBSCRIPTION_TOKEN}, above and in the file.`;
  print(`Wrote ${FILE}. Next:

${stored ? '' : setSecret}  tollgate connect github
  tollgate run "Open an issue for every TODO in this folder"${stored ? '' : subscription}`);
}

/** `stored` is the secret for Claude Code that the user already has. No data folder is made just to ask. */
async function askServer(
  options: GlobalOptions,
  isRemote: boolean,
): Promise<{ stored?: string | undefined; isMember?: boolean }> {
  if (!isRemote && !existsSync(join(dataFolder(options.dataDir), DATA_FILES.operatorKey))) return {};
  try {
    const secrets = await withClient(options, (client) => client.secrets.list());
    return {
      stored: [API_KEY, SUBSCRIPTION_TOKEN].find((name) => secrets.some((secret) => secret.name === name)),
    };
  } catch (error) {
    return { isMember: codeOf(error) === 'permission_denied' };
  }
}

async function printSurvey({ settings, found, leftOut }: Survey, isRemote: boolean): Promise<void> {
  const { image, toolchains = [], setup = [], registries = [], mirrors = {}, repository } = settings;
  if (found.length === 0 && !image && !repository) return;
  printFacts({
    Found: found.join(', '),
    Image: image,
    // A server elsewhere has toolchains of its own.
    Toolchains: isRemote
      ? toolchains
      : await Promise.all(toolchains.map((wanted) => describeToolchain(wanted, process.env))),
    Setup: setup,
    Downloads: [...registries, ...Object.values(mirrors)],
    Repository: repository,
    'Left out': leftOut,
  });
  print('');
}

/** Prints the schema that `init` writes, or that of the server's settings. */
export function schema(file: TomlFile): void {
  printJson(jsonSchemaOf(file));
}
