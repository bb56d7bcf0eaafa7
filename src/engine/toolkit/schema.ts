import { z } from 'zod';

export type JsonSchema = Record<string, unknown>;

/** Builds a value when it is first needed. Hundreds of tools would otherwise slow every start. */
export function lazily<Value>(build: () => Value): () => Value {
  let built: Value | undefined;
  return () => (built ??= build());
}

/** The JSON Schema of what `schema` accepts, without what would only cost tokens. */
export function jsonSchemaOf(schema: z.ZodObject): JsonSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, {
    io: 'input',
    override: ({ jsonSchema }) => {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return rest;
}
