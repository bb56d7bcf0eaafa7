import { parseToml } from '../base/documents.ts';
import { messageOf } from '../base/errors.ts';
import { canonical } from '../base/json.ts';
import type { Environment, Tollgate } from '../client/index.ts';
import { environmentConfigOf } from '../server/environment-advice.ts';
import type { EnvironmentFile } from './environment-file.ts';
import { CliError, unlessNotFound } from './exit.ts';
import { note, shellQuoted, someOf } from './terminal.ts';

/**
 * A member may run only what an admin saved. So a file stands for the saved environment of its name, as long as the two
 * say the same: the member must never get other grants than those that they read.
 */
export async function savedEnvironmentFor(client: Tollgate, file: EnvironmentFile): Promise<Environment> {
  const { path } = file;
  const config = configIn(file);
  const saved = await client.environments.get(config.name).catch(unlessNotFound);
  const askAdmin = `ask an admin to run: tollgate env save ${path}`;
  if (!saved) {
    const names = (await client.environments.list()).map(({ name }) => name);
    const choose =
      names.length > 0 ? `Choose one of these with --environment NAME: ${someOf(names)}. Or` : 'So';
    throw new CliError(
      `A member runs only saved environments, and "${config.name}" is not one. ${choose} ${askAdmin}`,
    );
  }

  const [ours, theirs] = [Object(config), Object(saved.config)];
  const differing = Object.keys({ ...ours, ...theirs }).filter(
    (key) => canonical(ours[key] ?? null) !== canonical(theirs[key] ?? null),
  );
  if (differing.length > 0) {
    throw new CliError(
      `A member runs only saved environments, and ${path} differs from the saved "${saved.name}" in: ${differing.join(', ')}. ` +
        `To run the saved one, add --environment ${shellQuoted(saved.name)}. To run yours, ${askAdmin}`,
    );
  }
  note(`Using the saved environment "${saved.name}", version ${saved.version}, which matches ${path}.`);
  return saved;
}

function configIn({ path, toml }: EnvironmentFile): Environment['config'] {
  try {
    return environmentConfigOf(parseToml(toml));
  } catch (error) {
    throw new CliError(`${path}: ${messageOf(error)}`);
  }
}
