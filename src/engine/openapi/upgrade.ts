import { TollgateError } from '../../base/errors.ts';
import { isJsonObject, type JsonObject } from '../../base/json.ts';
import type { Limits } from '../../base/limits.ts';
import {
  BUNDLED_FILES,
  referencesIn,
  resolveIfAble,
  Skip,
  targetOfRef,
  withSiblings,
} from './compile/references.ts';
import { asList, asObject, mapValues } from './json.ts';
import { sizeMeter } from './read.ts';

const METHOD = /^(get|head|post|put|patch|delete)$/;
const FORM_TYPE = /form-(data|urlencoded)/;
/** The only references that the upgrader keeps right when it moves their targets. */
const SHARED_PART = /^#\/(definitions\/.+|(parameters|responses)\/[^/]+)$/;

/** An OpenAPI 2 document as version 3. */
export async function upgrade(document: JsonObject, limits: Limits): Promise<JsonObject> {
  const { upgradeFromTwoToThree } = await import('@scalar/openapi-upgrader/2.0-to-3.0');
  const plain = withPathsWrittenOut(withTargetsInDefinitions(document));
  sizeMeter(limits)(plain);
  try {
    // Where no scheme is named the upgrader would pick plain HTTP.
    return withFormsRequired(upgradeFromTwoToThree({ schemes: ['https'], ...plain, swagger: '2.0' }));
  } catch (cause) {
    throw new TollgateError(
      'invalid_description',
      'The description does not have the form of OpenAPI 2. Check its paths and parameters with a validator.',
      { cause },
    );
  }
}

/** The upgrader leaves a form optional even if one of its fields is required. */
function withFormsRequired(document: JsonObject): JsonObject {
  const operations = Object.values(asObject(document.paths)).flatMap((item) => Object.values(asObject(item)));
  for (const operation of operations) {
    const body = resolveIfAble(document, asObject(operation).requestBody);
    for (const [type, media] of Object.entries(asObject(body.content))) {
      if (FORM_TYPE.test(type) && asList(asObject(asObject(media).schema).required).length > 0)
        body.required = true;
    }
  }
  return document;
}

/** Upgrading moves and renumbers parameters, so a `$ref` such as "#/paths/~1pets/get/parameters/1" would lead astray. */
function withTargetsInDefinitions(document: JsonObject): JsonObject {
  const moves = referencesIn(document)
    .filter(({ $ref }) => !SHARED_PART.test($ref))
    .map((node) => ({ node, target: targetOfRef(document, node.$ref) }))
    .filter(({ target }) => isJsonObject(target));
  const names = new Map<unknown, string>();
  for (const { node, target } of moves) {
    if (!names.has(target)) names.set(target, `x-moved-${names.size}`);
    node.$ref = `#/definitions/${names.get(target)}`;
  }
  const moved = Object.fromEntries(Array.from(names, ([target, name]) => [name, target]));
  return {
    ...document,
    definitions: { ...asObject(document.definitions), ...moved },
    [BUNDLED_FILES]: asList(document[BUNDLED_FILES]).map((file) => ({ ...asObject(file), content: null })),
  };
}

/** The upgrader converts an operation, a parameter or a reply only where it finds one in place. */
function withPathsWrittenOut(document: JsonObject): JsonObject {
  function inPlace(value: unknown, change = (part: JsonObject): unknown => part): unknown {
    try {
      return isJsonObject(value) ? change(withSiblings(document, value)) : value;
    } catch (error) {
      // The compiler reports the broken reference.
      if (error instanceof Skip) return value;
      throw error;
    }
  }
  function unlessShared(value: unknown): unknown {
    const reference = String(typeof asObject(value).$ref === 'string' && asObject(value).$ref);
    const isShared = /^#\/(parameters|responses)\//.test(reference);
    return isShared && !('$ref' in asObject(targetOfRef(document, reference))) ? value : inPlace(value);
  }
  const writeOut = (holder: JsonObject): JsonObject =>
    mapValues(holder, (value, key) => {
      if (key === 'parameters' && Array.isArray(value)) return value.map(unlessShared);
      return key === 'responses' ? inPlace(value, (replies) => mapValues(replies, unlessShared)) : value;
    });
  const pathItem = (item: JsonObject): JsonObject =>
    mapValues(writeOut(item), (value, key) => (METHOD.test(key) ? inPlace(value, writeOut) : value));
  return {
    ...document,
    paths: inPlace(document.paths ?? {}, (paths) => mapValues(paths, (item) => inPlace(item, pathItem))),
  };
}
