import { setTimeout as sleep } from 'node:timers/promises';
import { figure, median } from '../bench/support/report.ts';
import { checkBooks } from './crashes/books.ts';
import { startLoad } from './crashes/load.ts';
import { PRICES } from './crashes/prices.ts';
import { rotatingProvider } from './crashes/provider.ts';
import { checkRecord } from './crashes/record.ts';
import { checkGrants, checkWrites } from './crashes/survivors.ts';
import { setUpAgents } from './support/agent.ts';
import { startApp } from './support/app.ts';
import { end } from './support/clean-up.ts';
import { option } from './support/options.ts';
import { randomFor } from './support/random.ts';
import { claim } from './support/report.ts';
import { install } from './support/server.ts';

// One server on SQLite, killed again and again under load.

const KILLS = option('kills', 100);

const random = randomFor('kills');
const provider = rotatingProvider();
const app = await startApp(provider.intercept);
const installation = install({ config: { ...app.config, ...PRICES } });
let server = await installation.serve();
await setUpAgents(server);
const serving = new Set([server]);
const stopLoad = await startLoad(serving, provider);

const killedAt = new Map();
const restarts = [];
for (let kill = 1; kill <= KILLS; kill++) {
  await sleep(random.between(100, 1200));
  serving.delete(server);
  killedAt.set(server.name, performance.now());
  await server.kill();
  if (kill % 10 === 1) {
    // One more, late in a start, where the last kill is being recovered from.
    const starting = installation.launch();
    await sleep((server.readyMs * random.between(75, 100)) / 100);
    killedAt.set(starting.name, performance.now());
    await starting.kill();
  }
  server = await installation.serve();
  restarts.push(server.readyMs);
  serving.add(server);
}
const { writes, grants, errors } = await stopLoad();

figure('kills under load', KILLS);
figure('more kills, during a start', Math.ceil(KILLS / 10));
figure('a start after a kill', median(restarts), 'ms');
await checkWrites(server, writes);
await checkGrants(server, grants, killedAt);
await checkBooks(server, app);
await checkRecord(server, app);
claim('a living server failed no request, and logged no error', [
  ...errors.map(({ text }) => text),
  ...installation.loggedErrors(),
]);
await end();
