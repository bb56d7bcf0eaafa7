import { HOME_DIR } from '../../../sandbox/driver.ts';

/** What Tollgate knows about one kind of toolchain. Paths are relative to a toolchain's folder. */
export interface Kind {
  /** The program in its `bin`. Empty if it has no program of its own. */
  program: string;
  /** Patterns for the folders that its own version managers fill. `$NAME` is one of PLACES in installed.ts. */
  places: string[];
  /** Its names in asdf, mise and SDKMAN. */
  aliases: string[];
  /** Where the system's is, if that is not /usr or /usr/local. */
  systemPlaces?: string[];
  /** A file that says the version, and the pattern that finds it there. Without it, the folder's name says. */
  versionFile?: [path: string, pattern: RegExp];
  /** The system's is then asked for its version only if that matters. */
  startsSlowly?: boolean;
  /** All that a sandbox sees. Settings files, which can hold credentials, are not among them. */
  parts: string[];
  /** Settings that lie inside those parts. */
  hidden?: string[];
  env?(folder: string, version: string): Record<string, string>;
  /** A command that installs a version of it. */
  install(version: string | undefined): string;
}

export const USUAL_PARTS = ['bin', 'lib', 'lib64', 'libexec', 'include', 'share'];

/** conda keeps the URLs of its channels, with their tokens, in `conda-meta`, `pkgs` and `etc`. */
const CONDA_PARTS = [...USUAL_PARTS, 'sbin', 'ssl', 'compiler_compat', '*-conda-linux-gnu'];

const CONDA_PLACES = [
  '~/{{mini,ana}conda{,3},{mini,mamba}forge{,3},micromamba}{,/envs/*}',
  '~/{.conda,.local/share/mamba}/envs/*',
  '$MAMBA_ROOT_PREFIX/envs/*',
  '/opt/conda{,/envs/*}',
];

export const KINDS: Record<string, Kind> = {
  node: {
    program: 'node',
    places: [
      '$NVM_DIR/versions/node/*',
      '~/.config/nvm/versions/node/*',
      '{$FNM_DIR,~/.fnm}/node-versions/*/installation',
      '$VOLTA_HOME/tools/image/node/*',
      '~/.nodenv/versions/*',
    ],
    aliases: ['node', 'nodejs'],
    // The user's other global packages may be private.
    parts: ['bin', 'include', 'share', 'lib/libnode*', 'lib/node_modules/{npm,corepack}'],
    hidden: ['lib/node_modules/npm/npmrc'],
    // Without it, node-gyp would download the headers. The npm of Node 24 warns of the older name.
    env: (folder, version) => ({
      [Number.parseInt(version, 10) < 24 ? 'npm_config_nodedir' : 'npm_package_config_node_gyp_nodedir']:
        folder,
    }),
    install: (version = '--lts') => `nvm install ${version}`,
  },
  python: {
    program: 'python3',
    places: ['$PYENV_ROOT/versions/*', '$UV_PYTHON_INSTALL_DIR/cpython-*', ...CONDA_PLACES],
    aliases: ['python'],
    parts: CONDA_PARTS,
    install: (version = '3') => `uv python install ${version}`,
  },
  conda: {
    program: '',
    places: CONDA_PLACES,
    aliases: [],
    parts: CONDA_PARTS,
    env: (folder) => ({ CONDA_PREFIX: folder }),
    install: (name = 'NAME') => `conda env create --name ${name}`,
  },
  java: {
    program: 'java',
    places: ['~/{.jdks,.gradle/jdks}/*', '$JAVA_HOME'],
    aliases: ['java'],
    systemPlaces: ['/usr/lib/jvm/*'],
    versionFile: ['release', /^JAVA_VERSION="(?:1\.)?([\d.]+)/m],
    parts: [...USUAL_PARTS, 'release', 'jmods', 'conf/{security,logging.properties}', 'jre/{bin,lib}'],
    hidden: ['jre/lib/management', 'jre/lib/net.properties'],
    env: (folder) => ({ JAVA_HOME: folder }),
    install: () => 'sdk install java',
  },
  maven: {
    program: 'mvn',
    places: [],
    aliases: ['maven'],
    startsSlowly: true,
    parts: ['bin', 'boot', 'lib', 'conf/logging'],
    install: (version = '') => `sdk install maven ${version}`,
  },
  gradle: {
    program: 'gradle',
    places: [],
    aliases: ['gradle'],
    startsSlowly: true,
    parts: ['bin', 'lib'],
    install: (version = '') => `sdk install gradle ${version}`,
  },
  go: {
    program: 'go',
    places: ['~/sdk/go*', '~/.goenv/versions/*', '~/.local/go', '$GOROOT'],
    aliases: ['go', 'golang'],
    systemPlaces: ['/usr/local/go', '/usr/lib/go{lang,-*}'],
    versionFile: ['VERSION', /^go([\d.]+)/],
    parts: ['bin', 'pkg', 'src', 'lib', 'api', 'misc', 'VERSION'],
    // These stand in for go.env, where a proxy's address can hold a password.
    env: () => ({
      GOPROXY: 'https://proxy.golang.org,direct',
      GOSUMDB: 'sum.golang.org',
      GOTOOLCHAIN: 'auto',
    }),
    install: (version = 'latest') => `mise install go@${version}`,
  },
  rust: {
    program: 'rustc',
    places: ['$RUSTUP_HOME/toolchains/*'],
    aliases: ['rust'],
    versionFile: ['lib/rustlib/multirust-channel-manifest.toml', /^\[pkg\.rustc\]\nversion = "(\S+)/m],
    parts: USUAL_PARTS,
    install: (version = 'stable') => `rustup toolchain install ${version}`,
  },
  ruby: {
    program: 'ruby',
    places: ['$RBENV_ROOT/versions/*', '~/{.rubies,.rvm/rubies}/*'],
    aliases: ['ruby'],
    parts: USUAL_PARTS,
    env: () => ({ GEM_HOME: `${HOME_DIR}/.gem` }),
    install: (version = '') => `rbenv install ${version}`,
  },
};

/** Undefined for a name that only the operator's `toolchains.offer` can give a meaning. */
export function kindOf(name: string): Kind | undefined {
  return Object.hasOwn(KINDS, name) ? KINDS[name] : undefined;
}

export function howToInstall(name: string, version: string | undefined): string {
  const kind = kindOf(name);
  if (!kind) {
    return `Tollgate finds ${Object.keys(KINDS).join(', ')}. Add the folder of any other to toolchains.offer in tollgate.toml.`;
  }
  const exact = version !== undefined && /^[\w.-]+$/.test(version) ? version : undefined;
  return `Install it, for example with "${kind.install(exact).trim()}".`;
}
