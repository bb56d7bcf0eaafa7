import { z } from 'zod';
import { environmentConfigSchema } from '../../platform/environments/config.ts';
import { configSchema } from '../config.ts';
import { ENVIRONMENT_KEYS } from './environment-keys.ts';
import { SETTINGS_KEYS } from './settings-keys.ts';

type Schema = z.core.JSONSchema.JSONSchema;

const FILES = {
  'environment.toml': { schema: environmentConfigSchema, keys: ENVIRONMENT_KEYS },
  'tollgate.toml': { schema: configSchema, keys: SETTINGS_KEYS },
};

export type TomlFile = keyof typeof FILES;

/** For an editor. It is made from the schema that checks the file, in the draft that TOML tools read. */
export function jsonSchemaOf(file: TomlFile): Schema {
  const { schema, keys } = FILES[file];
  // A copy has no id, so it is written in place and not behind a reference.
  const json = z.toJSONSchema(z.strictObject(schema.shape), {
    io: 'input',
    target: 'draft-7',
    unrepresentable: 'any',
  });
  describe(json, '', keys);
  return { title: file, ...json };
}

/** A key is looked up by its path, which leaves out list items and names that the user chooses, and then by its name. */
function describe(schema: Schema, path: string, keys: Record<string, string>): void {
  for (const [name, property] of Object.entries(schema.properties ?? {})) {
    if (typeof property !== 'object') continue;
    property.description = keys[path + name] ?? property.description ?? keys[`*.${name}`];
    describe(property, `${path}${name}.`, keys);
  }
  for (const part of [schema.anyOf, schema.items, schema.additionalProperties].flat()) {
    if (typeof part === 'object') describe(part, path, keys);
  }
}
