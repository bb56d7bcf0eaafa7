import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { STATUS_BY_CODE } from '../../src/base/errors.ts';
import { createProgram } from '../../src/cli/program.ts';
import { Tollgate } from '../../src/client/index.ts';
import { jsonSchemaOf } from '../../src/server/json-schemas.ts';
import { apiSurface, type OpenApi } from './api.ts';
import { commandEntries } from './commands.ts';
import { fieldsOf, type Schema } from './schema-fields.ts';
import type { Field, Surface } from './surface.ts';

const CHECKOUT = join(import.meta.dirname, '../..');
export const SNAPSHOT = join(CHECKOUT, 'test/compatibility/snapshot.txt');

interface Sources {
  openApi: OpenApi;
  statuses: Record<string, number>;
  program: Command;
  files: Record<string, Schema>;
  /** The text of the module that the package exports. Types leave no other trace. */
  index: string;
  client: object;
}

/** This version's, with the document that a server of it gave. */
export function currentSources(openApi: OpenApi): Sources {
  const files = (['tollgate.toml', 'environment.toml'] as const).map((file) => [file, jsonSchemaOf(file)]);
  return {
    openApi,
    statuses: { ...STATUS_BY_CODE },
    program: createProgram(),
    files: Object.fromEntries(files),
    index: readFileSync(join(CHECKOUT, 'src/client/index.ts'), 'utf8'),
    client: new Tollgate({ url: 'http://127.0.0.1', apiKey: 'unused' }),
  };
}

export function surfaceOf({ openApi, statuses, program, files, index, client }: Sources): Surface {
  return new Map([
    ...apiSurface(openApi),
    ['error codes', Object.entries(statuses).map(([code, status]) => given(code, `HTTP ${status}`))],
    ...commandEntries(program),
    ...Object.entries(files).map(([name, schema]) => [name, fieldsOf('takes', '$', true, [schema])] as const),
    ['package exports', exportsIn(index)],
    ['package client', membersOf(client)],
  ]);
}

function given(path: string, type: string): Field {
  return { side: 'gives', path, isRequired: true, types: [type] };
}

function exportsIn(index: string): Field[] {
  return Array.from(index.matchAll(/^export (type )?\{(.*?)\}/gms)).flatMap(([, allTypes, names = '']) =>
    Array.from(names.matchAll(/(type )?(?:\w+ as )?(\w+)/g), ([, isType, name = '']) =>
      given(name, allTypes || isType ? 'type' : 'value'),
    ),
  );
}

/** Its methods, inherited ones too, and those of its parts. `api` is internal, which only types know. */
function membersOf(object: object, prefix = ''): Field[] {
  const names = new Set<string>();
  for (let own = object; own !== Object.prototype; own = Object.getPrototypeOf(own)) {
    for (const name of Object.getOwnPropertyNames(own)) names.add(name);
  }
  return Array.from(names.difference(new Set(['constructor', 'api']))).flatMap((name) => {
    const member = Reflect.get(object, name);
    const field = given(prefix + name, typeof member);
    return typeof member === 'object' ? [field, ...membersOf(member, `${field.path}.`)] : field;
  });
}
