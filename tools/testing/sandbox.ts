import { type ChildProcess, execFileSync, spawn, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { callKnack } from './in-process';

export const REPOSITORY = join(__dirname, '../..');
export const KNACK = join(REPOSITORY, 'dist/packages/cli/src/main.js');

/** Files by path. An object is written as JSON, which is YAML too. */
export type Contents = Record<string, string | Buffer | object>;

const open: Sandbox[] = [];

afterEach(() => open.splice(0).forEach((sandbox) => sandbox.remove()));

/** A real folder with a home, a state folder and a place outside the tree of its own. */
export class Sandbox {
  readonly top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'knack-test-')));
  readonly root = join(this.top, 'tree');
  /** For marks that no rollback may touch. Commands know it as $OUT. */
  readonly out = join(this.top, 'out');
  readonly env: NodeJS.ProcessEnv = {
    PATH: process.env.PATH,
    HOME: join(this.top, 'home'),
    OUT: this.out,
    GIT_CONFIG_NOSYSTEM: '1',
    NX_DAEMON: 'false',
    NX_NO_CLOUD: 'true',
    // A daemon would otherwise download the latest Nx.
    NX_USE_LOCAL: 'true',
  };
  private readonly children: ChildProcess[] = [];

  constructor(files: Contents = {}) {
    for (const folder of [this.root, this.out, join(this.top, 'home')]) fs.mkdirSync(folder);
    fs.writeFileSync(
      join(this.top, 'home/.gitconfig'),
      '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[protocol "file"]\nallow = always\n',
    );
    // For the engine, where a test calls it in this process.
    Object.assign(process.env, this.env, { XDG_CONFIG_HOME: join(this.top, 'home/.config') });
    for (const name of ['KNACK_RUN_ID', 'KNACK_STATE_DIR', 'XDG_DATA_HOME']) delete process.env[name];
    // No test in this process needs them, and each Node that it starts would take twice as long to read them.
    delete process.env.NODE_EXTRA_CA_CERTS;
    this.write(files);
    open.push(this);
  }

  /** A git repository with these files committed. */
  static repository(files: Contents = {}): Sandbox {
    const sandbox = new Sandbox({ 'README.md': 'hello\n', ...files });
    sandbox.sh('git init -q && git add -A && git commit -qm start');
    return sandbox;
  }

  get stateDir(): string {
    return this.env.KNACK_STATE_DIR ?? join(this.root, this.has('.git') ? '.git/knack' : '.knack/state');
  }

  path(file: string): string {
    return join(this.root, file);
  }

  write(files: Contents): void {
    for (const [file, content] of Object.entries(files)) {
      fs.mkdirSync(dirname(this.path(file)), { recursive: true });
      const isData = typeof content === 'object' && !Buffer.isBuffer(content);
      fs.writeFileSync(this.path(file), isData ? JSON.stringify(content, null, 2) : content);
    }
  }

  read(file: string): string {
    return fs.readFileSync(this.path(file), 'utf8');
  }

  has(file: string): boolean {
    return fs.lstatSync(this.path(file), { throwIfNoEntry: false }) !== undefined;
  }

  /** The lines of a file in $OUT. */
  marks(name = 'marks'): string[] {
    return this.has(`../out/${name}`) ? this.read(`../out/${name}`).split('\n').slice(0, -1) : [];
  }

  sh(script: string): string {
    return execFileSync('sh', ['-ec', script], {
      cwd: this.root,
      env: this.env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  }

  status(): string[] {
    return this.sh('git status --porcelain --untracked-files=all').split('\n').slice(0, -1);
  }

  reset(): void {
    this.sh('git reset -q --hard && git clean -qfd');
  }

  /** Every path with its type, mode and bytes, read without any code of the product. */
  picture(skip = /^(\.git|\.knack)$/): Record<string, string> {
    const picture: Record<string, string> = {};
    const visit = (folder: Buffer, prefix: string) => {
      for (const name of fs.readdirSync(folder, 'buffer')) {
        const path = prefix + name.toString('latin1');
        if (skip.test(path)) continue;
        const file = Buffer.concat([folder, Buffer.from('/'), name]);
        const stat = fs.lstatSync(file);
        const mode = (stat.mode & 0o7777).toString(8);
        if (stat.isSymbolicLink()) picture[path] = `-> ${fs.readlinkSync(file, 'latin1')}`;
        else picture[path] = stat.isFile() ? `${mode} ${fs.readFileSync(file, 'latin1')}` : `${mode} folder`;
        if (stat.isDirectory()) visit(file, `${path}/`);
      }
    };
    visit(Buffer.from(this.root), '');
    return picture;
  }

  /** Writes a workflow outside the tree, and gives its path. */
  workflow(workflow: object | string, name = 'flow.yaml'): string {
    this.write({ [`../${name}`]: typeof workflow === 'string' ? workflow : JSON.stringify(workflow) });
    return join(this.top, name);
  }

  run(program: string, args: string[], { cwd = '', env = {} } = {}) {
    const options = {
      cwd: this.path(cwd),
      env: { ...this.env, ...env },
      encoding: 'utf8',
      maxBuffer: Infinity,
    } as const;
    const { status, stdout, stderr } = spawnSync(program, args, options);
    return { status, stdout, stderr, text: stdout + stderr };
  }

  knack(...args: string[]) {
    return this.run(process.execPath, [KNACK, ...args]);
  }

  knackIn(cwd: string, ...args: string[]) {
    return this.run(process.execPath, [KNACK, ...args], { cwd });
  }

  json(...args: string[]) {
    return JSON.parse(this.knack(...args, '--json').stdout);
  }

  /** As `knack`, but in this process and from the source. */
  call(...args: string[]) {
    return this.callIn('', ...args);
  }

  callIn(cwd: string, ...args: string[]) {
    return callKnack({ cwd: this.path(cwd), env: this.env }, args);
  }

  async callJson(...args: string[]) {
    return JSON.parse((await this.call(...args, '--json')).stdout);
  }

  /** Starts a program, `knack` unless another is given, and does not wait for it. */
  start(args: string[], program = [process.execPath, KNACK]) {
    const [file = '', ...first] = program;
    const child = spawn(file, [...first, ...args], { cwd: this.root, env: this.env, detached: true });
    this.children.push(child);
    const output = { text: '' };
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output.text += chunk));
    const exited = new Promise<number | null>((resolve) => child.once('exit', resolve));
    const closed = new Promise<number | null>((resolve) => child.once('close', resolve));
    return {
      child,
      output,
      closed,
      kill(signal: NodeJS.Signals = 'SIGKILL') {
        child.kill(signal);
        return exited;
      },
    };
  }

  /** Waits until a command has written a line to a file in $OUT, and gives the first. */
  async marked(name: string): Promise<string> {
    await until(() => this.marks(name).length > 0, `$OUT/${name}`);
    return this.marks(name)[0] ?? '';
  }

  /** Lets the commands that wait at `pauseAt` go on. */
  go(): void {
    this.write({ '../out/go': '' });
  }

  remove(): void {
    for (const child of this.children) child.kill('SIGKILL');
    spawnSync('sh', ['-c', 'rm -rf "$0" || { chmod -R u+rwX "$0"; rm -rf "$0"; }', this.top]);
  }
}

/** A shell command that says it has arrived, with its process id, and waits until the test lets it go. */
export function pauseAt(name: string): string {
  return `echo $$ >> "$OUT/${name}"; while [ -d "$OUT" ] && [ ! -e "$OUT/go" ]; do sleep 0.02; done`;
}

export async function until(holds: () => boolean, what = 'a condition'): Promise<void> {
  for (const deadline = Date.now() + 50_000; !holds(); await sleep(10)) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
  }
}

export function isRunning(pid: string | number): boolean {
  return /^[^Z]/.test(
    spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim(),
  );
}
