import { expect, test } from 'vitest';
import { familyOf } from '../../engine/accounts/auth/families.ts';
import { whyToolkitIsGone } from '../../engine/catalog/removed.ts';
import { WELL_KNOWN_APPS } from '../../engine/search/well-known-apps.ts';
import { builtInToolkits } from '../index.ts';
import { VENDOR_TOOLKITS } from './directory.ts';

const all = builtInToolkits();
const ours = all.filter(({ kind }) => kind !== 'vendor_mcp');
const slugsWhere = (isFaulty) => VENDOR_TOOLKITS.filter(isFaulty).map(({ slug }) => slug);
const namesOf = ({ name, aliases = [] }) =>
  [name, ...aliases].map((each) => each.toLowerCase().replace(/\W/g, ''));

test('no slug is taken by another toolkit, a family or a removed toolkit, or begins a tool of ours', () => {
  expect(VENDOR_TOOLKITS.length).toBeGreaterThanOrEqual(250);
  const taken = new Set([...ours.map(({ slug }) => slug), ...ours.map(familyOf), 'composio', 'local']);
  expect(slugsWhere(({ slug }) => taken.has(slug) || whyToolkitIsGone(slug))).toEqual([]);
  expect(slugsWhere(({ slug }) => !/^[a-z][a-z\d]*(_[a-z\d]+)*$/.test(slug))).toEqual([]);
  expect(slugsWhere(({ slug }) => ours.some((own) => own.slug.startsWith(`${slug}_`)))).toEqual([]);
  for (const field of ['slug', 'name', 'baseUrl'])
    expect(new Set(VENDOR_TOOLKITS.map((toolkit) => toolkit[field])).size).toBe(VENDOR_TOOLKITS.length);
});

test('no name is that of a toolkit of ours, or of an app that search calls missing', () => {
  const missing = WELL_KNOWN_APPS.flatMap(({ names }) => names.split(', ')).map((name) => ({ name }));
  const taken = new Set([...ours, ...missing].flatMap(namesOf));
  expect(slugsWhere((toolkit) => namesOf(toolkit).some((name) => taken.has(name)))).toEqual([]);
});

test('each has a plain HTTPS address, one sentence, a known category, a dated source and relatives that exist', () => {
  const categories = new Set(ours.map(({ category }) => category));
  const slugs = new Set(all.map(({ slug }) => slug));
  expect(slugsWhere(({ baseUrl }) => !/^https:\/\/[a-z\d.-]+(\/[\w./?-]*)?$/.test(baseUrl))).toEqual([]);
  expect(slugsWhere(({ description }) => !/^[A-Z].{20,110}\.$/.test(description))).toEqual([]);
  expect(slugsWhere(({ category }) => !categories.has(category))).toEqual([]);
  expect(slugsWhere(({ source }) => !/^\d{4}-\d\d/.test(source.date))).toEqual([]);
  expect(
    slugsWhere(
      ({ slug, sameAppAs = [], partOf = slug }) => ![...sameAppAs, partOf].every((each) => slugs.has(each)),
    ),
  ).toEqual([]);
});
