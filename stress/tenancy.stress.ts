import { figure } from '../bench/support/report.ts';
import { python } from '../test/support/programs/debian.ts';
import { end } from './support/clean-up.ts';
import { newDatabaseUrl } from './support/databases.ts';
import { DATABASES } from './support/options.ts';
import { claim } from './support/report.ts';
import { install } from './support/server.ts';
import { tryEveryRoute } from './tenancy/intrude.ts';
import { setStage } from './tenancy/stage.ts';

// Every route, with another workspace's keys and ids. The workbench's routes need Python.

python();
for (const database of DATABASES) {
  const stage = await setStage();
  const server = await install({ config: stage.config, databaseUrl: await newDatabaseUrl(database) }).serve();
  const { routes, tries, gaps, leaks, changes, unreached } = await tryEveryRoute(server, stage);
  await server.stop();

  console.log(database);
  figure('routes', routes);
  figure("requests with another workspace's key", tries);
  claim('every route, and every field that takes an id, has a case', gaps);
  claim("no reply showed the owner's things, or that they exist", leaks);
  claim("nothing of the owner's changed, and its tokens went unused", changes);
  claim("the owner's same request reached each thing", unreached);
}
await end();
