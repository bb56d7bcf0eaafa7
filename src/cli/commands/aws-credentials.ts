import { parse } from 'ini';
import { isJsonObject, jsonIn } from '../../base/json.ts';
import { CliError } from '../exit.ts';
import { readPiped, readSecret } from '../prompts.ts';

interface AwsCredentials {
  access_key_id: string;
  secret_access_key: string;
  session_token?: string | undefined;
}

/** Asks for them, or reads what `aws configure export-credentials` prints, or one profile of a credentials file. */
export async function readAwsCredentials(): Promise<AwsCredentials> {
  if (process.stdin.isTTY) {
    const access_key_id = await readSecret('the access key id');
    const secret_access_key = await readSecret('the secret access key');
    const isTemporary = access_key_id.trim().startsWith('ASIA');
    return {
      access_key_id,
      secret_access_key,
      session_token: isTemporary ? await readSecret('the session token') : undefined,
    };
  }
  const text = await readPiped();
  const fields = fieldsIn(jsonIn(text) ?? parse(text));
  function field(name: string): string | undefined {
    const values = fields.filter(([key]) => key.toLowerCase().replaceAll('_', '').endsWith(name));
    if (values.length > 1)
      throw new CliError(
        'Standard input has several sets of credentials. Pipe in one: aws configure export-credentials --profile NAME',
      );
    return values[0]?.[1] || undefined;
  }
  const [access_key_id, secret_access_key, session_token] = [
    'accesskeyid',
    'secretaccesskey',
    'sessiontoken',
  ].map(field);
  if (access_key_id && secret_access_key) return { access_key_id, secret_access_key, session_token };
  throw new CliError(
    'Standard input has no access key id and secret access key. Pipe in: aws configure export-credentials',
  );
}

function fieldsIn(table: unknown): [string, string][] {
  if (!isJsonObject(table)) return [];
  return Object.entries(table).flatMap(([key, value]) =>
    typeof value === 'string' ? [[key, value]] : fieldsIn(value),
  );
}
