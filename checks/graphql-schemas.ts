// Compiles GraphQL schemas as an import does, and has the reference implementation judge each tool's default operation.
// Usage: node checks/graphql-schemas.ts FILE...

import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { buildClientSchema, buildSchema, getVariableValues, parse, validate } from 'graphql';
import { compileSchema } from '../src/engine/graphql/compile/compile.ts';
import { isRequired, itemOf, nameIn, typeOf } from '../src/engine/graphql/compiled.ts';
import { introspectionIn } from '../src/engine/graphql/recognise.ts';
import { callOf } from '../src/engine/graphql/run/call.ts';

const SAMPLES = { Int: 1, Float: 1.5, Boolean: true };

function sampleOf(types, type) {
  if (itemOf(type)) return [];
  const { members, fields, isOneOf } = typeOf(types, type);
  if (!fields) return members?.[0] ?? SAMPLES[nameIn(type)] ?? 'text';
  const needed = Object.entries(fields).filter(([, field], index) =>
    isOneOf ? index === 0 : isRequired(field),
  );
  return Object.fromEntries(needed.map(([name, field]) => [name, sampleOf(types, field.type)]));
}

function problemsIn(schema, { query, variables }) {
  const document = parse(query);
  const { errors = [] } = getVariableValues(
    schema,
    document.definitions[0].variableDefinitions ?? [],
    variables,
  );
  return [...validate(schema, document), ...errors];
}

function check(file) {
  const bytes = readFileSync(file);
  const text = new TextDecoder().decode(file.endsWith('.gz') ? gunzipSync(bytes) : bytes);
  const started = performance.now();
  const { tools, details, report } = compileSchema([{ text }], 'app');
  const ms = Math.round(performance.now() - started);
  const introspection = introspectionIn(text);
  const schema = (introspection ? buildClientSchema : buildSchema)(introspection ?? text, {
    assumeValid: true,
  });

  const valid = Object.entries(details.operations).filter(([slug, operation]) => {
    const call = callOf(details.types, operation);
    const fields = Object.assign({}, ...[...operation.groups, operation.field].map(({ args }) => args));
    const args = sampleOf({ ...details.types, Arguments: { fields } }, 'Arguments');
    const problems = problemsIn(schema, call.request(args).body);
    for (const { message } of problems) console.error(`${slug}: ${message}`);
    return problems.length === 0;
  });
  if (valid.length < tools.length) process.exitCode = 1;
  const kilobytes = (json) => Math.round(json.length / 1024);
  return {
    file: basename(file),
    'file KB': kilobytes(text),
    tools: tools.length,
    valid: valid.length,
    skipped: report.skipped.length,
    notes: report.notes.length,
    'stored KB': kilobytes(JSON.stringify([tools, details])),
    'compile ms': ms,
  };
}

const files = process.argv.slice(2);
if (files.length === 0) throw new Error('Name the schemas to check: node checks/graphql-schemas.ts FILE...');
console.table(files.map(check));
