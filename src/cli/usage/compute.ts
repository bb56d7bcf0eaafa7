import { type Command, Option } from 'commander';
import { collect, wholeNumber } from '../arguments.ts';
import type { Subject } from '../commands/compute.ts';
import { addEgress, lazy, withDataDir, withJson } from './shared.ts';

const sharedCommands = lazy(() => import('../commands/compute.ts'));
const jobCommands = lazy(() => import('../commands/jobs.ts'));
const deploymentCommands = lazy(() => import('../commands/deployments.ts'));
const artifactCommands = lazy(() => import('../commands/artifacts.ts'));

const JOB_HELP = `
The command reads $VERI_DATA_DIR/data.jsonl, and what it writes in $VERI_OUTPUT_DIR becomes a model.`;

export function addCompute(program: Command): void {
  addDatasets(program.command('datasets').description('manage the data that jobs train on'));
  addJobs(program.command('jobs').description('run training jobs'));
  addModels(program.command('models').description('manage what training jobs made'));
  addDeployments(program.command('deployments').description('serve models'));
}

function addDatasets(datasets: Command): void {
  withJson(datasets, 'create <file>', 'upload a JSONL file, or with "-", standard input')
    .option('--name <name>', "default: the file's")
    .action(artifactCommands.createDataset);
  addList(datasets).action(artifactCommands.listDatasets);
  addShow(datasets, 'datasets');
  addDelete(datasets, 'datasets');
}

function addJobs(jobs: Command): void {
  withHardware(withJson(jobs, 'create <command>', 'queue a shell command as a training job'))
    .option('-f, --file <path>', 'a text file or a folder that it needs; repeat for several', collect)
    .option('--dataset <id>', "a dataset's id or name")
    .option('--name <name>', 'a name for the model that it makes')
    .option('--env <NAME=value>', 'a variable; repeat for several', collect)
    .option('--timeout <minutes>', "its time limit (default: the operator's)", wholeNumber)
    .option('--follow', 'print its log until it ends, and exit with 1 unless it completed')
    .addHelpText('after', JOB_HELP)
    .action(jobCommands.create);
  addList(jobs).action(jobCommands.list);
  addShow(jobs, 'jobs');
  addLogs(jobs, 'jobs');
  addEgress(jobs, 'jobs');
  withJson(jobs, 'cancel <id>', 'cancel a job, and discard its output').action(jobCommands.cancel);
  withJson(jobs, 'hardware', "list the server's hardware and its prices").action(jobCommands.hardware);
}

function addModels(models: Command): void {
  addList(models).action(artifactCommands.listModels);
  addShow(models, 'models');
  withDataDir(models, 'download <id>', "fetch a model's files")
    .option('--to <path>', 'an empty or new folder (default: ./ID)')
    .action(artifactCommands.downloadModel);
  addDelete(models, 'models');
}

function addDeployments(deployments: Command): void {
  withHardware(withJson(deployments, 'create <name>', 'serve a model'))
    .requiredOption('--model <id>', "a model's id or name")
    .option('--engine <name>', 'llama.cpp, vllm, or one that the operator added', 'llama.cpp')
    .option('--model-file <path>', 'which file of the model to serve, if several fit')
    .option('--idle <seconds>', 'scale to zero after this long with no call (default: 900)', wholeNumber)
    .addOption(new Option('--always-on', 'never scale to zero').conflicts('idle'))
    .action(deploymentCommands.create);
  addList(deployments).action(deploymentCommands.list);
  addShow(deployments, 'deployments');
  addLogs(deployments, 'deployments');
  addEgress(deployments, 'deployments');
  withJson(deployments, 'chat <id> <prompt>', 'send one message, and print the answer')
    .option('--max-tokens <count>', 'the longest answer', wholeNumber)
    .action(deploymentCommands.chat);
  withJson(deployments, 'stop <id>', 'stop it until it is woken').action((id, options) =>
    deploymentCommands.act('stop', id, options),
  );
  withJson(deployments, 'wake <id>', 'start it again').action((id, options) =>
    deploymentCommands.act('wake', id, options),
  );
  addDelete(deployments, 'deployments');
}

function withHardware(command: Command): Command {
  return command
    .option('--gpu <type>', 'from "tollgate jobs hardware"', 'cpu')
    .option('--gpu-count <count>', 'how many', wholeNumber, 1);
}

function addList(parent: Command): Command {
  return withJson(parent, 'list', `list the newest ${parent.name()}`).option(
    '--limit <count>',
    'how many',
    wholeNumber,
    20,
  );
}

function addShow(parent: Command, subject: Subject): void {
  withJson(parent, 'show <id>', 'show one in full').action((id, options) =>
    sharedCommands.show(subject, id, options),
  );
}

function addLogs(parent: Command, subject: 'jobs' | 'deployments'): void {
  withDataDir(parent, 'logs <id>', 'print its log')
    .option('--follow', 'keep printing until it ends')
    .action((id, options) => sharedCommands.logs(subject, id, options));
}

function addDelete(parent: Command, subject: 'datasets' | 'models' | 'deployments'): void {
  withJson(parent, 'delete <id>', 'delete one').action((id, options) =>
    sharedCommands.remove(subject, id, options),
  );
}
