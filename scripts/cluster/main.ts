import { keeper, loadImage, runInside, start, stop } from './cluster.ts';
import { ROOT } from './layout.ts';
import { runSuite } from './suite.ts';

const USAGE = `Usage: node scripts/cluster/main.ts COMMAND

  test           Run every test on a cluster: the one that is up, or else one that ends with the tests
  up             Start a cluster, and leave it running
  image          Build the server's image and load it into that cluster
  exec COMMAND…  Run a command inside that cluster's namespaces, where kubectl works
  down           Stop that cluster`;

function fail(message: string): never {
  console.error(message);
  process.exit(2);
}

const [command, ...args] = process.argv.slice(2);
if (process.platform !== 'linux' || process.getuid?.() !== 0) fail('The test cluster needs Linux, and root.');
if (/^\/(opt|run|var\/lib|var\/log)\//.test(ROOT)) {
  fail('The test cluster has its own /opt, /run, /var/lib and /var/log. Move the checkout out of those.');
}
if ((command === 'image' || command === 'exec') && !keeper()) {
  fail('No cluster is running. Start one with "up".');
}

switch (command) {
  case 'test':
    process.exitCode = await runSuite();
    break;
  case 'up':
    if (!keeper()) await start({ staysUp: true });
    break;
  case 'image':
    loadImage('server');
    break;
  case 'exec':
    process.exitCode = runInside(args);
    break;
  case 'down':
    await stop();
    break;
  default:
    fail(USAGE);
}
