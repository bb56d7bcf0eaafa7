import { z } from 'zod';
import { isJsonObject } from '../../../base/json.ts';
import { validate } from '../../../base/validation.ts';
import { fileArgument } from '../../toolkit/file.ts';
import type { Schema } from '../compiled.ts';
import { flatten } from './flatten.ts';

const MAX_BRANCHES = 100;

/** What an argument that takes files accepts. */
export interface FileForms {
  one: boolean;
  several: boolean;
  /** The values that it takes in place of a file, such as a URL. */
  otherwise?: Schema;
}

/** Undefined unless the schema of a multipart field allows a file or a list of files, through any unions. */
export function fileFormsOf(schema: Schema, definitions: Schema[]): FileForms | undefined {
  const forms = { one: false, several: false };
  const others: Schema[] = [];
  for (const branch of branchesOf(schema, definitions)) {
    const items = branch.items ? branchesOf(branch.items, definitions) : [];
    const otherItems = items.filter((item) => !isFile(item));
    if (otherItems.length < items.length) {
      forms.several = true;
      if (otherItems.length > 0) others.push({ ...branch, items: { anyOf: otherItems } });
    } else if (isFile(branch)) forms.one = true;
    else others.push(branch);
  }
  if (!forms.one && !forms.several) return undefined;
  return { ...forms, ...(others[0] && { otherwise: others.length > 1 ? { anyOf: others } : others[0] }) };
}

/** The value with its files as `File`s. Undefined if it holds none, and the argument takes other values too. */
export function filesIn(key: string, value: unknown, { one, several, otherwise }: FileForms): unknown {
  const isMeantAsFile = (item: unknown): boolean => isJsonObject(item) && 'name' in item && 'content' in item;
  if (otherwise && ![value].flat().some(isMeantAsFile)) return undefined;

  // A list may mix files with other values, which are left for the app to check.
  const item = otherwise ? z.union([fileArgument, z.custom((each) => !isMeantAsFile(each))]) : fileArgument;
  const schema = several && (Array.isArray(value) || !one) ? z.array(item) : fileArgument;
  return validate(z.object({ [key]: schema }), { [key]: value }, 'invalid_arguments')[key];
}

function isFile({ plain }: Schema): boolean {
  return plain?.format === 'binary' || plain?.format === 'file';
}

/** The flat schemas at the ends of a schema's unions, or the schema itself if it is no union. */
function branchesOf(schema: Schema, definitions: Schema[]): Schema[] {
  const all = new Set([flatten(schema, definitions)]);
  for (const each of all) {
    for (const branch of isFile(each) ? [] : (each.anyOf ?? [])) {
      if (all.size < MAX_BRANCHES) all.add(flatten(branch, definitions));
    }
  }
  return [...all].filter((each) => isFile(each) || !each.anyOf);
}
