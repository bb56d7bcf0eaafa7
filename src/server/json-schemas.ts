import { z } from 'zod';
import { environmentConfigSchema } from '../platform/environments/config.ts';
import { configSchema } from './config.ts';

const FILES = { 'environment.toml': environmentConfigSchema, 'tollgate.toml': configSchema };

export type TomlFile = keyof typeof FILES;

/** For an editor. It is made from the schema that checks the file, in the draft that TOML tools read. */
export function jsonSchemaOf(file: TomlFile): z.core.JSONSchema.JSONSchema {
  // A copy has no id, so it is written in place and not behind a reference.
  const schema = z.strictObject(FILES[file].shape);
  return {
    title: file,
    ...z.toJSONSchema(schema, { io: 'input', target: 'draft-7', unrepresentable: 'any' }),
  };
}
