import { type Detector, managedVersion, type UserSettings, versionIn } from './needs.ts';
import type { ProjectFolder } from './project-folder.ts';

const GROUPS = ['dev', 'test', 'tests', 'testing'];
const REQUIREMENTS = [
  'requirements.txt',
  'requirements/base.txt',
  ...GROUPS.flatMap((group) => [
    `requirements-${group}.txt`,
    `requirements_${group}.txt`,
    `${group}-requirements.txt`,
    `requirements/${group}.txt`,
  ]),
];
const INDEX_OPTION = /^(?:-i|-f|--(?:extra-)?index-url|--find-links)[ =]*["']?(http[^\s"']+)/;

/** Poetry's own dependencies must not mix with the project's. */
const INSTALL_POETRY =
  'python3 -m venv ~/.poetry && ~/.poetry/bin/pip install poetry && mkdir -p ~/.local/bin && ln -sf ~/.poetry/bin/poetry ~/.local/bin';

export const python: Detector = (project, user) => {
  const [manager, commands] = installerOf(project);
  if (commands.length === 0) return undefined;
  const tool = project.toml('pyproject.toml').at('tool');
  const sources = [tool.at('uv', 'index'), tool.at('poetry', 'source'), project.toml('Pipfile').at('source')];
  return {
    title: `Python with ${manager}`,
    toolchains: { python: pythonVersion(project) },
    setup: ['python3 -m venv "$VIRTUAL_ENV"', ...commands],
    registries: [
      'pypi',
      ...REQUIREMENTS.flatMap((file) => project.lines(file)).map((line) => INDEX_OPTION.exec(line)?.[1]),
      ...sources.flatMap(({ items }) => items.map((source) => source.at('url').text)),
    ],
    mirrors: { pypi: tool.at('uv', 'index-url').text ?? pipIndex(project, user) },
    // It is outside the working folder, so that it is not among the agent's changes.
    env: { VIRTUAL_ENV: '/home/agent/.venv' },
  };
};

/** The user's own environment of that name is used as it is. */
export const conda: Detector = (project) => {
  const name =
    project.yaml('environment.yml').at('name').text ?? project.yaml('environment.yaml').at('name').text;
  if (!name || installerOf(project)[1].length > 0) return undefined;
  return { title: 'a conda environment', toolchains: { conda: name }, setup: [], registries: ['pypi'] };
};

function installerOf(project: ProjectFolder): [name: string, commands: string[]] {
  const pyproject = project.toml('pyproject.toml');
  // Without --inexact, uv would remove itself.
  if (project.has('uv.lock')) return ['uv', ['pip install uv', 'uv sync --frozen --inexact']];
  if (project.has('poetry.lock') || pyproject.at('tool', 'poetry').exists) {
    return ['Poetry', [INSTALL_POETRY, 'poetry install --no-interaction']];
  }
  if (project.has('Pipfile')) {
    const install = project.has('Pipfile.lock') ? 'sync --dev' : 'install --dev --skip-lock';
    return ['Pipenv', ['pip install pipenv', `pipenv ${install}`]];
  }

  const named = (...path: string[]): string[] =>
    GROUPS.filter((group) => pyproject.at(...path, group).exists);
  const extras = named('project', 'optional-dependencies');
  const groups = named('dependency-groups').map((group) => `--group ${group}`);
  const files = REQUIREMENTS.filter((file) => project.has(file)).map((file) => `-r ${file}`);
  // An application often has [project] for its name alone, and cannot be built as a package.
  const isPackage =
    project.has('setup.py') ||
    pyproject.at('build-system').exists ||
    (pyproject.at('project').exists && files.length === 0);
  const wanted = [
    ...files,
    ...(isPackage ? [`-e ${extras.length > 0 ? `'.[${extras}]'` : '.'}`] : []),
    ...groups,
  ];
  const upgrade = groups.length > 0 ? ["pip install 'pip>=25.1'"] : [];
  return ['pip', wanted.length > 0 ? [...upgrade, `pip install ${wanted.join(' ')}`] : []];
}

function pythonVersion(project: ProjectFolder): string | undefined {
  const pyproject = project.toml('pyproject.toml');
  const pinned = [
    project.lines('.python-version')[0],
    managedVersion(project, 'python'),
    project.toml('Pipfile').at('requires', 'python_version').text,
  ];
  const range =
    pyproject.at('project', 'requires-python').text ??
    pyproject.at('tool', 'poetry', 'dependencies', 'python').text;
  return pinned.map(versionIn).find(Boolean) ?? (range && asNpmRange(range));
}

/** Python writes ">=3.9,<4", "~=3.10" and "==3.11.*". */
function asNpmRange(specifiers: string): string {
  return specifiers
    .split(',')
    .map((specifier) => specifier.trim().replace(/^([<>=~!]+) +/, '$1'))
    .filter((specifier) => !specifier.startsWith('!='))
    .map((specifier) =>
      specifier
        .replace(/^~=(?=\d+\.\d+$)/, '^')
        .replace('~=', '~')
        .replace(/^=+|\.\*$/g, ''),
    )
    .join(' ');
}

function pipIndex(project: ProjectFolder, { home, variables }: UserSettings): string | undefined {
  const indexIn = (folder: ProjectFolder, file: string): string | undefined =>
    /^index[-_]url\s*[=:]\s*(\S+)/im.exec(folder.lines(file).join('\n'))?.[1];
  return (
    indexIn(project, 'pip.conf') ??
    indexIn(project, 'pip.ini') ??
    variables.PIP_INDEX_URL ??
    indexIn(home, '.config/pip/pip.conf') ??
    indexIn(home, '.pip/pip.conf')
  );
}
