import { figure } from '../bench/support/report.ts';
import { python } from '../test/support/programs/debian.ts';
import { end } from './support/clean-up.ts';
import { newDatabaseUrl } from './support/databases.ts';
import { DATABASES } from './support/options.ts';
import { claim } from './support/report.ts';
import { install } from './support/server.ts';
import { tryAsColleagues } from './tenancy/colleagues.ts';
import { tryEveryRoute } from './tenancy/intrude.ts';
import { setStage } from './tenancy/stage.ts';

// Every route, with another workspace's keys and ids, and then with another person's in the same workspace.
// The workbench's routes need Python.

python();
for (const database of DATABASES) {
  const stage = await setStage();
  const server = await install({ config: stage.config, databaseUrl: await newDatabaseUrl(database) }).serve();
  const { routes, tries, gaps, leaks, changes, unreached } = await tryEveryRoute(server, stage);
  const within = await tryAsColleagues(server, stage);
  await server.stop();

  console.log(database);
  figure('routes', routes);
  figure("requests with another workspace's key", tries);
  claim('every route, and every field that takes an id, has a case', gaps);
  claim("no reply showed the owner's things, or that they exist", leaks);
  claim("nothing of the owner's changed, and its tokens went unused", changes);
  claim("the owner's same request reached each thing", unreached);
  figure("requests with another person's key, in the same workspace", within.tries);
  claim("no reply showed a member the other person's things, or that they exist", within.leaks);
  claim("the member changed nothing of the other person's, and used no token of theirs", within.changes);
  claim("no admin used the person's accounts, or started work in their sessions", within.oversteps);
  claim("the person's same request reached each thing", within.unreached);
}
await end();
