import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Catalog } from '../src/engine/catalog/catalog.ts';
import { parseConfig } from '../src/server/config.ts';
import { fts5, miniSearch, tollgate, tunedMiniSearch } from './search/engines.ts';
import { figure, median, target } from './support/report.ts';

const PASSES = 7;

const { values: options } = parseArgs({ options: { toole: { type: 'string' } }, strict: false });
const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Each request's five best answers and the milliseconds that they took. */
async function ask(search, requests) {
  const answers = [];
  for (const { query, gold } of requests) {
    const start = performance.now();
    const found = await search(query);
    answers.push({ found, gold, ms: performance.now() - start });
  }
  return answers;
}

/** The median milliseconds of a search, over all of the passes. */
async function timeOf(search, requests, passes) {
  const answers = await ask(search, Array.from({ length: passes }, () => requests).flat());
  return median(answers.map(({ ms }) => ms));
}

function ndcg({ found, gold }) {
  const gain = (hits) => hits.reduce((sum, isHit, place) => sum + (isHit ? 1 / Math.log2(place + 2) : 0), 0);
  return gain(found.map((id) => gold.includes(id))) / gain(gold.slice(0, 5).map(() => true));
}

async function measureCatalog() {
  const { catalog } = parseConfig({});
  const requests = readJson(import.meta.dirname, 'search/requests.json').requests;
  const search = tollgate(catalog);
  const [first] = await ask(search, requests.slice(0, 1));
  const tools = catalog.toolkits.flatMap((toolkit) =>
    toolkit.tools.map(({ slug, description }) => ({ id: slug, name: slug, description })),
  );
  if (!catalog.toolkits.some((toolkit) => toolkit.tools.every((tool) => tool.isCompiled))) {
    throw new Error('The compiled catalog is missing. Run npm run build.');
  }
  const unknown = requests.flatMap(({ gold }) => gold).find((slug) => !catalog.findTool(slug));
  if (unknown) throw new Error(`requests.json names ${unknown}, which is not in the catalog.`);
  figure('toolkits', catalog.toolkits.length);
  figure('tools', tools.length);
  figure('first search, which loads and indexes them all', first.ms, 'ms');

  const answers = await ask(search, requests);
  const share = (depth) =>
    100 *
    mean(answers.map(({ found, gold }) => Number(found.slice(0, depth).some((id) => gold.includes(id)))));
  target(`right tool first, of ${requests.length} requests`, share(1), { atLeast: 75, unit: '%' });
  target('right tool in the top five', share(5), { atLeast: 95, unit: '%' });

  figure('median search by MiniSearch as it comes', await timeOf(miniSearch(tools), requests, 1), 'ms');
  const theirs = await timeOf(tunedMiniSearch(tools), requests, PASSES);
  const ours = await timeOf(search, requests, PASSES);
  figure('median search by MiniSearch with stems and stop words', theirs, 'ms');
  figure('median search', ours, 'ms');
  target('speed against the faster MiniSearch', theirs / ours, { atLeast: 5, unit: '×' });
}

async function measureToolE(set, atLeast) {
  const tools = readJson(options.toole, set, 'tools.json');
  const requests = readJson(options.toole, set, 'queries.json');
  // One toolkit of tools that have a name and a description, and no tags, keywords or examples.
  const slugOf = (name) =>
    `TOOLE_${name.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, '_').toUpperCase()}`;
  const ids = new Map(tools.map(({ id, name }) => [slugOf(name), id]));
  const search = tollgate(
    new Catalog([
      {
        slug: 'toole',
        name: 'ToolE',
        description: '',
        category: '',
        tools: tools.map(({ name, description }) => ({ slug: slugOf(name), description, tags: [] })),
      },
    ]),
  );
  const scoreOf = async (engine) => mean((await ask(engine, requests)).map(ndcg));
  const ours = await scoreOf(async (query) => (await search(query)).map((slug) => ids.get(slug)));
  if (atLeast) target(`${set} nDCG@5`, ours, { atLeast });
  else figure(`${set} nDCG@5`, ours);

  const peers = {
    MiniSearch: miniSearch,
    'MiniSearch with stems and stop words': tunedMiniSearch,
    FTS5: fts5,
  };
  const scores = [];
  for (const [name, engine] of Object.entries(peers)) {
    scores.push(await scoreOf(engine(tools)));
    figure(`${set} nDCG@5 of ${name}`, scores.at(-1));
  }
  target(`${set} against the best of them`, ours / Math.max(...scores), { atLeast: 1, unit: '×' });
}

if (options.toole) {
  await measureToolE('toole', 0.55);
  await measureToolE('toole-multi');
} else {
  console.log('The ToolE targets were not measured. Give --toole=FOLDER, as docs/search.md describes.');
}
await measureCatalog();
