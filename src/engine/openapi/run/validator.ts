import { createRequire } from 'node:module';
import type { ErrorObject, ValidateFunction } from 'ajv';
import { LRUCache } from 'lru-cache';
import type { JsonSchema } from '../../toolkit/schema.ts';
import { withNearestNumbers } from './numbers.ts';

/** Characters times the states of the pattern, for one value. Past it, patterns are left for the app to check. */
const PATTERN_BUDGET = 2_000_000;
const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a table of keys and values',
};

// Ajv and RE2 are too slow to load at every start. Checking is synchronous, so they are loaded with `require`.
const require = createRequire(import.meta.url);

/** By the schema's text, since thousands of arguments share a few schemas. */
const validators = new LRUCache<string, ValidateFunction>({
  maxSize: 1_000_000,
  sizeCalculation: (_validator, text) => 1000 + text.length,
});

let patternBudget = 0;

/** `problem` follows the place, as in "must be a number." Values are never quoted, since one may be a secret. */
export interface Fault {
  path: string[];
  problem: string;
}

export function faultIn(value: unknown, schema: JsonSchema): Fault | undefined {
  const text = JSON.stringify(schema);
  const validator = validators.get(text) ?? compileValidator(schema);
  validators.set(text, validator);
  patternBudget = PATTERN_BUDGET;
  if (validator(withNearestNumbers(value))) return undefined;
  const errors = validator.errors ?? [];
  validator.errors = null;
  return describe(errors);
}

function compileValidator(schema: JsonSchema): ValidateFunction {
  const { Ajv }: typeof import('ajv') = require('ajv');
  // An instance keeps all that it ever compiled, so each validator has its own.
  return new Ajv({
    strict: false,
    meta: false,
    validateSchema: false,
    ownProperties: true,
    logger: false,
    code: { optimize: false, regExp: Object.assign(linearPattern, { code: 'linearPattern' }) },
  }).compile(schema);
}

/** RE2 never backtracks, so no pattern can hang the server. One that it cannot run is left to the app. */
function linearPattern(pattern: string): { test(text: string): boolean } {
  const { RE2JS }: typeof import('re2js') = require('re2js');
  // Ajv tells patterns apart by this.
  const named = { toString: (): string => pattern };
  try {
    const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
    const test = (text: string): boolean => {
      patternBudget -= text.length * compiled.programSize();
      return patternBudget < 0 || compiled.test(text);
    };
    return { ...named, test };
  } catch {
    return { ...named, test: () => true };
  }
}

/** Of a union's errors, the deepest is from the branch that the caller came nearest to. */
function describe(errors: ErrorObject[]): Fault {
  const depthOf = ({ instancePath, keyword }: ErrorObject): number =>
    2 * instancePath.split('/').length + (['type', 'anyOf', 'oneOf'].includes(keyword) ? 0 : 1);
  const isAmbiguous = ({ keyword, params }: ErrorObject): boolean =>
    keyword === 'oneOf' && params.passingSchemas;
  const error =
    errors.find(isAmbiguous) ?? errors.reduce((best, each) => (depthOf(each) > depthOf(best) ? each : best));
  const path = error.instancePath
    .split('/')
    .slice(1)
    .map((part) => part.replaceAll('~1', '/').replaceAll('~0', '~'));
  const alike = errors.filter(
    (each) => each.keyword === error.keyword && each.instancePath === error.instancePath,
  );
  const gather = (name: string): string[] => [
    ...new Set(alike.flatMap(({ params }) => params[name]).map(String)),
  ];

  switch (error.keyword) {
    case 'required': {
      const [missing = '', ...others] = gather('missingProperty');
      const fix = others.length > 0 ? `Add it, or else ${others.slice(0, 10).join(' or ')}.` : 'Add it.';
      return { path: [...path, missing], problem: `is missing. ${fix}` };
    }
    case 'additionalProperties':
      return { path: [...path, error.params.additionalProperty], problem: 'is not a known key. Remove it.' };
    case 'type':
      return {
        path,
        problem: `must be ${gather('type')
          .map((type) => TYPE_NAMES[type] ?? type)
          .join(' or ')}.`,
      };
    case 'enum':
      return { path, problem: `must be one of: ${gather('allowedValues').join(', ').slice(0, 1000)}.` };
    case 'oneOf':
      return { path, problem: 'mixes fields that exclude each other. Give those of one form only.' };
    default:
      return { path, problem: `${error.message}.` };
  }
}
