import { type Command, Option } from 'commander';
import { collect, wholeNumber } from '../arguments.ts';
import { lazy, withAllowance, withDataDir, withJson } from './shared.ts';

const definitionCommands = lazy(() => import('../commands/trigger-definition.ts'));
const triggerCommands = lazy(() => import('../commands/triggers.ts'));
const listenCommands = lazy(() => import('../commands/listen.ts'));
const inboundCommands = lazy(() => import('../commands/inbound-webhooks.ts'));
const webhookCommands = lazy(() => import('../commands/webhooks.ts'));

export function addTriggers(program: Command): void {
  const triggers = program.command('triggers').description("start runs on an app's events or on a schedule");
  addTriggerCommands(triggers);
  addInboundCommands(
    triggers.command('inbound').description("take an app's webhooks, to hear sooner than by polling"),
  );
  addWebhookCommands(program.command('webhooks').description("send the workspace's events to a URL"));
}

function withSettings(command: Command): Command {
  return withAllowance(
    command
      .option('--account <id>', 'the account to watch, by id or alias (default: the default account)')
      .option('--cron <schedule>', 'five fields, as in "0 9 * * MON-FRI"')
      .option('--timezone <name>', "of the schedule (default: this machine's)")
      .option('--prompt <text>', "{{field}} stands for one of the event's fields")
      .addOption(new Option('--prompt-file <path>', 'read the prompt from a file').conflicts('prompt'))
      .option('-f, --file <path>', 'save this environment file and use it (default: environment.toml)')
      .addOption(new Option('-e, --environment <name>', 'use a saved environment').conflicts('file'))
      .option('--at-once <runs>', 'how many may run at once (default: 3)', wholeNumber)
      .option('--per-hour <runs>', 'how many may start in an hour (default: 60)', wholeNumber)
      .option('--keep <minutes>', 'how long a resting session keeps its files (default: 60)', wholeNumber),
  );
}

function addTriggerCommands(triggers: Command): void {
  withJson(
    triggers,
    'types [app-or-type]',
    "list what can be watched, or show one type's config and fields",
  ).action(triggerCommands.types);
  withSettings(
    withJson(
      triggers,
      'create <name> [key=value...]',
      'make a trigger; the pairs are the config of its type',
    ).addOption(
      new Option('--on <type>', "an app's event, as listed by: tollgate triggers types").conflicts('cron'),
    ),
  ).action(definitionCommands.create);
  withSettings(withJson(triggers, 'update <name>', 'change only what is given'))
    .option('--base-version <number>', 'only if it is still at this version, as show prints it', wholeNumber)
    .action(definitionCommands.update);
  withJson(triggers, 'list', 'list triggers').action(triggerCommands.list);
  withJson(triggers, 'show <name>', 'show a trigger and its history')
    .option('--limit <count>', 'how much history', wholeNumber, 20)
    .action(triggerCommands.show);
  withJson(
    triggers,
    'fire <name> [key=value...]',
    'start a run now; the pairs are the fields of an event to try',
  )
    .option('--again <id>', 'run an event from the history again')
    .action(triggerCommands.fire);
  for (const [action, description] of [
    ['pause', 'stop watching, and start no more runs'],
    ['resume', 'watch again from now on'],
  ] as const) {
    withJson(triggers, `${action} <name>`, description).action((name, options) =>
      triggerCommands.act(action, name, options),
    );
  }
  withJson(triggers, 'delete <name>', 'delete a trigger and its history').action(triggerCommands.remove);
  withDataDir(
    triggers,
    'listen [name]',
    "print apps' events as they come: all, or those of one trigger or instance",
  )
    .option('--forward <url>', "also post each there, signed as Composio's webhooks are")
    .option('--json', 'print each as a line of JSON')
    .action(listenCommands.listen);
}

function addInboundCommands(inbound: Command): void {
  withJson(
    inbound,
    'set <account>',
    'get the URL of an account (by app, alias or id), and give it a new secret',
  )
    .option('--own-secret', 'ask for the secret that the app shows, as Slack and Linear do, and make none')
    .action(inboundCommands.set);
  withJson(inbound, 'list', 'list the URLs, with their last delivery and refusal').action(
    inboundCommands.list,
  );
  withJson(inbound, 'delete <id>', 'stop taking webhooks at a URL').action(inboundCommands.remove);
}

function addWebhookCommands(webhooks: Command): void {
  withJson(webhooks, 'create <url>', 'add a webhook, and print its secret once')
    .option('--event <type>', 'such as run.finished or "job.*"; repeat for several (default: all)', collect)
    .action(webhookCommands.create);
  withJson(webhooks, 'list', 'list webhooks').action(webhookCommands.list);
  withJson(webhooks, 'deliveries <id>', "list a webhook's deliveries, newest first")
    .addOption(new Option('--status <status>', 'only these').choices(['pending', 'delivered', 'failed']))
    .option('--limit <count>', 'how many', wholeNumber, 20)
    .action(webhookCommands.deliveries);
  withJson(
    webhooks,
    'replay <id> [delivery]',
    'send one delivery again, or all that have not arrived',
  ).action(webhookCommands.replay);
  withJson(webhooks, 'rotate <id>', 'make a new secret; the old one signs too for a day').action(
    webhookCommands.rotate,
  );
  withJson(webhooks, 'delete <id>', 'delete a webhook and its deliveries').action(webhookCommands.remove);
}
