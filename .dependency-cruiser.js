// The order of docs/architecture.md, from the top. A folder imports only from the rows below its own.
const LAYERS = [
  ['cli'],
  ['client'],
  ['server'],
  ['platform'],
  ['toolkits'],
  ['engine'],
  ['egress', 'sandbox', 'webhooks'],
  ['tenancy'],
  ['credentials'],
  ['base'],
];

const PLATFORM_SUBJECTS = [
  ['dependents'],
  ['approvals', 'billing', 'compute', 'triggers'],
  ['sessions'],
  ['environments'],
  ['integrations'],
  ['audit', 'harnesses', 'ledger', 'secrets'],
];

const ENGINE_SUBJECTS = [
  ['composio'],
  ['mcp'],
  ['meta-tools'],
  ['imports', 'workbench'],
  ['execution'],
  ['approvals', 'results', 'triggers'],
  ['tool-sessions'],
  ['accounts', 'skills'],
  ['search'],
  ['catalog', 'openapi'],
  ['toolkit'],
];

const folders = (names, parent = 'src') => `^${parent}/(${names.join('|')})/`;

function inOrder(rows, parent) {
  return rows.flatMap((row, index) =>
    row.map((folder) => ({
      name: `${parent}/${folder} imports only from the rows below it`,
      from: { path: folders([folder], parent) },
      to: { path: folders(rows.slice(0, index + 1).flat(), parent), pathNot: folders([folder], parent) },
    })),
  );
}

const rules = [
  ...inOrder(LAYERS, 'src'),
  ...inOrder(PLATFORM_SUBJECTS, 'src/platform'),
  ...inOrder(ENGINE_SUBJECTS, 'src/engine'),
  { name: 'no-cycles', from: {}, to: { circular: true } },
  { name: 'no-unresolved', from: {}, to: { couldNotResolve: true } },
  {
    name: 'toolkits-know-only-the-toolkit-type',
    from: { path: folders(['toolkits']) },
    to: {
      path: '^src/',
      pathNot:
        '^src/(toolkits/|engine/(toolkit|openapi)/|base/(errors|clock|json|nearest|number-checks)\\.ts)',
    },
  },
  {
    name: 'platform-gets-the-toolkits-handed-in',
    from: { path: folders(['platform']) },
    to: { path: folders(['toolkits']) },
  },
  {
    name: 'clients-take-only-types-from-the-platform',
    from: { path: folders(['cli', 'client']) },
    to: {
      path: folders(['platform', 'engine', 'tenancy', 'sandbox']),
      dependencyTypesNot: ['type-only'],
    },
  },
  {
    name: 'cli-loads-the-server-only-to-serve',
    from: {
      path: folders(['cli', 'client']),
      pathNot: '^src/cli/(local-server|demo/demo|commands/(doctor|backup))\\.ts',
    },
    to: { path: folders(['server']), dependencyTypesNot: ['type-only'] },
  },
];

export default {
  forbidden: rules.map((rule) => ({ ...rule, severity: 'error' })),
  options: {
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.test\\.ts$' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
