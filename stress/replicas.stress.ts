import { setTimeout as sleep } from 'node:timers/promises';
import { figure } from '../bench/support/report.ts';
import { checkBooks } from './crashes/books.ts';
import { startLoad } from './crashes/load.ts';
import { PRICES } from './crashes/prices.ts';
import { rotatingProvider } from './crashes/provider.ts';
import { checkRecord } from './crashes/record.ts';
import { checkGrants, checkWrites } from './crashes/survivors.ts';
import { setUpAgents } from './support/agent.ts';
import { eventually } from './support/api.ts';
import { startApp } from './support/app.ts';
import { end } from './support/clean-up.ts';
import { newDatabaseUrl, ownPostgres } from './support/databases.ts';
import { option } from './support/options.ts';
import { randomFor } from './support/random.ts';
import { claim, claimThat } from './support/report.ts';
import { install } from './support/server.ts';

// Two replicas under load. One is killed again and again, and between the kills PostgreSQL is stopped or crashed.

const RESTARTS = option('restarts', 4);
const KILLS_PER_RESTART = option('kills-per-restart', 4);
/** For the requests that an outage caught to be answered. */
const AFTERMATH_MS = 2000;

const random = randomFor('replicas');
const provider = rotatingProvider();
const app = await startApp(provider.intercept);
const postgres = await ownPostgres();
const installation = install({
  config: { ...app.config, ...PRICES },
  databaseUrl: await newDatabaseUrl('PostgreSQL'),
});
let [victim, survivor] = await Promise.all([installation.serve(), installation.serve()]);
await setUpAgents(survivor);
const serving = new Set([victim, survivor]);
const stopLoad = await startLoad(serving, provider);

const killedAt = new Map();
const outages = [];
const recoveries = [];
for (let restart = 0; restart < RESTARTS; restart++) {
  for (let kill = 0; kill < KILLS_PER_RESTART; kill++) {
    await sleep(random.between(100, 1200));
    serving.delete(victim);
    killedAt.set(victim.name, performance.now());
    await victim.kill();
    victim = await installation.serve();
    serving.add(victim);
  }
  const from = performance.now();
  await provider.answerAfter(() => postgres.stop(restart % 2 === 0 ? 'immediate' : 'fast'));
  await sleep(random.between(200, 2000));
  await postgres.start();
  const backAt = performance.now();
  const isReady = async (server) => (await server.call('GET', '/readyz')).status === 200;
  await eventually(async () => (await isReady(victim)) && isReady(survivor));
  recoveries.push(performance.now() - backAt);
  await sleep(AFTERMATH_MS);
  outages.push({ from, to: performance.now() });
}
const { writes, grants, errors } = await stopLoad();

figure('kills of one replica', RESTARTS * KILLS_PER_RESTART);
figure('restarts of PostgreSQL, every other one a crash', RESTARTS);
figure('the longest from its return until both were ready', Math.max(...recoveries), 'ms');
claimThat('both replicas outlived PostgreSQL', victim.isAlive() && survivor.isAlive(), 'One exited');
await checkWrites(survivor, writes);
await checkGrants(victim, grants, killedAt);
await checkBooks(survivor, app);
await checkRecord(survivor, app);
const isExplained = ({ at, text }) =>
  text.includes('database is down') && outages.some(({ from, to }) => at > from && at < to);
figure('requests refused during an outage', errors.filter(isExplained).length);
claim(
  'a living replica failed a request only while PostgreSQL was down, and said so',
  errors.filter((error) => !isExplained(error)).map(({ text }) => text),
);
await end();
